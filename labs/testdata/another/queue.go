// Package delay here is a linked list, whose deadlines never go down.
package delay

import "time"

type Queue[T any] struct {
	delay      time.Duration
	head, tail *node[T]
}

type node[T any] struct {
	item T
	due  time.Duration
	next *node[T]
}

func (q *Queue[T]) SetDelay(delay time.Duration) { q.delay = delay }

func (q *Queue[T]) Push(sent time.Duration, item T) {
	n := &node[T]{item: item, due: sent + q.delay}
	if q.head == nil {
		q.head = n
	} else {
		q.tail.next, n.due = n, max(n.due, q.tail.due)
	}
	q.tail = n
}

func (q *Queue[T]) Release(now time.Duration, out []T) []T {
	for ; q.head != nil && now >= q.head.due; q.head = q.head.next {
		out = append(out, q.head.item)
	}
	return out
}

func (q *Queue[T]) Next() (due time.Duration, ok bool) {
	if q.head != nil {
		due, ok = q.head.due, true
	}
	return due, ok
}
