package linktrace

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/netmgr"
)

// What ping prints for a reply, and for none:
//
//	Linux    64 bytes from 192.0.2.1: icmp_seq=7 ttl=64 time=3.21 ms   nothing: a number is skipped
//	macOS    the same, but numbered from 0                             Request timeout for icmp_seq 7
//	Windows  Reply from 192.0.2.1: bytes=32 time=3ms TTL=64            Request timed out.
var (
	pingTime    = regexp.MustCompile(`\pL[=<](\d+(?:[.,]\d+)?) ?ms\b`)
	pingNumber  = regexp.MustCompile(`(?:seq|icmp_req)[= ](\d{1,9})\b`)
	pingFailure = regexp.MustCompile(`(?i)time(d )?out|no answer yet|unreachable|general failure|transmit failed|expired|exceeded`)
	pingStamp   = regexp.MustCompile(`^\[(\d+[.,]\d+)\]`) // with Linux's -D
	pingHeading = regexp.MustCompile(`^PING6?[ (]`)
	pingTotals  = regexp.MustCompile(`^(\d{1,9}) packets transmitted(?:.*time (\d+) ?ms)?`)
	// The totals begin with "--- host ping statistics ---", or on Windows a line that ends in a colon.
	pingEnd = regexp.MustCompile(`^(\^C)?(--- .* ---|.*:)$`)
	// macOS reports a failure to send, and dumps the header of a packet that came back.
	pingNoise = regexp.MustCompile(`^(\^C|Control-C|ping6?: .*|Vr HL TOS .*|4 +5 +[0-9a-f]{2} .*)?$`)
)

// A pingLog is one run of ping.
type pingLog struct {
	replies     map[int]time.Duration // round trips, by the request's number
	first, last int                   // of those numbers
	begun       bool                  // first is known
	heading     bool                  // so nothing was cut from the start
	ended       bool
	interval    time.Duration
	stamped     *stamp // the first reply that has one
}

// A stamp is when a request was sent.
type stamp struct {
	number  int
	seconds float64
}

func parsePing(text string) ([]netmgr.TracePoint, error) {
	log := pingLog{replies: map[int]time.Duration{}, last: -1, interval: time.Second}
	for i, line := range strings.Split(text, "\n") {
		err := log.add(strings.TrimSpace(line))
		if err == nil && log.last-log.first >= netmgr.MaxTracePoints {
			err = fmt.Errorf("more than the limit of %d pings", netmgr.MaxTracePoints)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(log.replies) == 0 {
		return nil, errors.New("no ping was answered")
	}
	var points []netmgr.TracePoint
	for n := log.first; n <= log.last; n++ {
		roundTrip, answered := log.replies[n]
		p := netmgr.TracePoint{At: time.Duration(n-log.first) * log.interval, RoundTrip: roundTrip}
		if !answered {
			p.Loss = allLost
		}
		points = append(points, p)
	}
	return points, nil
}

var errSecondRun = errors.New("a second run of ping begins here: keep one in each file")

func (l *pingLog) add(line string) error {
	switch totals := pingTotals.FindStringSubmatch(line); {
	case totals != nil:
		l.total(int(decimal(totals[1])), decimal(totals[2]))
	case pingHeading.MatchString(line) && l.last >= 0:
		return errSecondRun
	case pingHeading.MatchString(line):
		l.heading = true
		if strings.Contains(line, "bytes of data") { // Linux over IPv4. The rest may count from 0
			l.first, l.begun = 1, true
		}
	case pingTime.MatchString(line) && l.ended:
		return errSecondRun
	case l.ended || pingNoise.MatchString(line) || strings.Contains(line, "DUP"):
	case pingTime.MatchString(line):
		return l.reply(line)
	case pingNumber.MatchString(line) && !strings.Contains(line, "ttl="):
		l.number(line)
	case pingFailure.MatchString(line):
		if !l.heading && !strings.Contains(line, "bytes from") { // macOS numbers the same request on another line
			l.number(line)
		}
	case l.last < 0: // a prompt, or a heading
	case pingEnd.MatchString(line):
		l.ended = true
	default:
		return fmt.Errorf("%.60q is neither a reply nor a timeout, as ping prints them in English", line)
	}
	return nil
}

// number notes the request that a line is about. Windows prints a line for each, and no numbers.
func (l *pingLog) number(line string) int {
	n := l.last + 1
	if match := pingNumber.FindStringSubmatch(line); match != nil {
		n = int(decimal(match[1]))
	}
	if !l.begun || n < l.first {
		l.first, l.begun = n, true
	}
	l.last = max(l.last, n)
	return n
}

func (l *pingLog) reply(line string) error {
	n := l.number(line)
	if _, again := l.replies[n]; again {
		return errSecondRun
	}
	roundTrip := duration(decimal(pingTime.FindStringSubmatch(line)[1]), time.Millisecond)
	l.replies[n] = roundTrip
	if match := pingStamp.FindStringSubmatch(line); match != nil {
		sent := stamp{n, decimal(match[1]) - roundTrip.Seconds()}
		if l.stamped == nil {
			l.stamped = &sent
		} else {
			l.interval = duration((sent.seconds-l.stamped.seconds)/float64(n-l.stamped.number), time.Second)
		}
	}
	return netmgr.TracePoint{RoundTrip: roundTrip}.Check()
}

// total takes the count of requests, since Linux prints nothing for those lost at
// the end. Linux also says how long it took to send them, which gives the interval.
func (l *pingLog) total(sent int, millis float64) {
	l.ended = true
	if l.heading && l.first <= 1 {
		l.last = max(l.last, l.first+sent-1)
	}
	if sent > 1 && millis > 0 && l.stamped == nil {
		l.interval = duration(millis/float64(sent-1), time.Millisecond)
	}
}

// decimal reads digits that a pattern has matched, or 0 if it matched none.
func decimal(digits string) float64 {
	n, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return n
}
