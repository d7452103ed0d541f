package netmgr_test

import (
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/netmgr"
)

// An echo server delays its replies by three ticks. The time is virtual, and
// jumps from one deadline to the next. Over TCP, the two Conns would come from
// Listener.Accept and Connect, and the time from a clock.
func Example() {
	config := netmgr.Config{Tick: 33 * time.Millisecond}
	client, server := netmgr.New(config), netmgr.New(config)
	near, far := netmgr.Pipe()
	toServer := client.Attach(0, near)
	server.SetDelay(3, server.Attach(0, far))

	client.Send(0, toServer, []byte("apple"))
	client.Send(10*time.Millisecond, toServer, []byte("pear"))

	for now := time.Duration(0); now != netmgr.Never; now = max(now, min(client.Deadline(), server.Deadline())) {
		client.Flush(now)
		for _, e := range server.Poll(now) {
			server.Send(now, e.Socket, e.Payload)
		}
		server.Flush(now)
		for _, e := range client.Poll(now) {
			fmt.Printf("%s is back at %v\n", e.Payload, now)
		}
	}
	// Output:
	// apple is back at 99ms
	// pear is back at 109ms
}
