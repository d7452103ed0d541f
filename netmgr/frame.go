package netmgr

import (
	"context"
	"encoding/binary"
	"slices"
)

// MaxMessage is the size of the largest message, in bytes.
const MaxMessage = 16<<10 - 1

// TCP carries bytes, not messages: one read may hold half a message, or three.
// So each is framed by its length, as a varint of one or two bytes.

func appendFrame(buf, payload []byte) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(payload))), payload...)
}

// cutFrame returns the first message in buf and the bytes that it takes up,
// which is 0 if it has not all come yet.
func cutFrame(buf []byte) (payload []byte, size int, err error) {
	length, header := binary.Uvarint(buf[:min(len(buf), 2)])
	switch {
	case header == 0 && len(buf) >= 2:
		return nil, 0, ErrTooLarge
	case header == 0 || len(buf) < header+int(length):
		return nil, 0, nil
	}
	size = header + int(length)
	return buf[header:size], size, nil
}

// Peek waits for a new connection's first message, and leaves it to be read
// again. A server uses it to choose which Manager gets the Conn.
func (c *Conn) Peek(ctx context.Context) ([]byte, error) {
	wake := make(chan struct{}, 1)
	for {
		c.in.mu.Lock()
		payload, size, err := cutFrame(c.in.buf)
		payload, end := slices.Clone(payload), c.in.err
		done := size > 0 || err != nil || end != nil
		c.in.onPut = wake
		c.in.news.Store(done) // while it is false, more bytes signal wake
		c.in.mu.Unlock()

		switch {
		case size > 0 || err != nil:
			return payload, err
		case end != nil:
			return nil, end
		}
		select {
		case <-wake:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
