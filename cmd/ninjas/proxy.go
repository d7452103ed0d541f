package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func init() { commands = append(commands, proxyCommand) }

type proxyFlags struct {
	listen, to string
	seed       uint64
}

func proxyCommand() *cobra.Command {
	var f proxyFlags
	cmd := &cobra.Command{
		Use:   "proxy --listen ADDR --to ADDR",
		Short: "Put latency, jitter and loss in front of any TCP or UDP service",
		Long: "Relay TCP connections to a service over a simulated link, until you press Ctrl-C.\n" +
			"It needs no privileges, and no change to the service or its clients.\n" +
			"An address is HOST:PORT, or only a port if it is on this machine.\n" +
			"With --transport udp it relays datagrams instead, and a lost one never arrives.",
		Example: "  ninjas proxy --listen 9877 --to 9876 --latency 250ms     # then: ninjas join localhost:9877\n" +
			"  ninjas proxy --listen 8081 --to 8080 --latency 100ms --jitter 20ms --loss 2%",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&f.listen, "listen", "", "`address` that clients connect to")
	cmd.Flags().StringVar(&f.to, "to", "", "`address` of the service")
	addSettings(cmd, setting.Link())
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "decides the jitter and the losses")
	_ = cmd.MarkFlagRequired("listen") // these fail only for a flag that does not exist
	_ = cmd.MarkFlagRequired("to")
	return cmd
}

func (f *proxyFlags) run(cmd *cobra.Command) error {
	link, err := linkFromFlags(cmd)
	if err != nil {
		return err
	}
	to, err := address("to", f.to)
	if err != nil {
		return err
	}
	from, err := address("listen", f.listen)
	if err != nil {
		return err
	}
	listener, err := listenAsProxy(from, link.Transport)
	if err != nil {
		return err
	}
	defer listener.Close()
	if leadsBack(to, listener.addr) {
		return usageError{fmt.Errorf("--to: %s is the proxy itself: listen on another port than the service's", to)}
	}
	stderr := cmd.ErrOrStderr()
	fmt.Fprintf(stderr, "Relaying %s to %s: %s\n", listener.addr, to, describeProxyLink(link))
	sayIfLoopback(stderr, "listen", listener.addr)
	return listener.serve(cmd.Context(), netmgr.Proxy{To: to, Link: link, Seed: f.seed, Log: slog.New(slog.NewTextHandler(stderr, nil))})
}

func describeProxyLink(link netmgr.Link) string {
	usual := fmt.Sprintf("latency %v, jitter %v (%v), loss %v, direction %v",
		game.Millis(link.Latency), game.Millis(link.Jitter), link.Distribution, link.Loss, link.Direction)
	return strings.Join(append([]string{usual}, setting.Unusual(link)...), ", ")
}

// A proxyListener is a port of either transport.
type proxyListener struct {
	io.Closer
	addr  string
	serve func(context.Context, netmgr.Proxy) error
}

func listenAsProxy(addr string, transport netmgr.Transport) (proxyListener, error) {
	if transport == netmgr.UDP {
		socket, err := net.ListenPacket("udp", addr)
		if err != nil {
			return proxyListener{}, fmt.Errorf("cannot %w", err) // which reads "listen udp ADDR: why"
		}
		return proxyListener{socket, socket.LocalAddr().String(), func(ctx context.Context, p netmgr.Proxy) error {
			return p.ServeUDP(ctx, socket.(*net.UDPConn))
		}}, nil
	}
	listener, err := netmgr.Listen(addr)
	if err != nil {
		return proxyListener{}, err
	}
	return proxyListener{listener, listener.Addr(), func(ctx context.Context, p netmgr.Proxy) error {
		p.Serve(ctx, listener)
		return nil
	}}, nil
}

// leadsBack reports whether connecting to an address would plainly reach a listener.
func leadsBack(to, listening string) bool {
	far, err := net.ResolveTCPAddr("tcp", to)
	near, _ := net.ResolveTCPAddr("tcp", listening)
	if err != nil || near == nil || far.Port != near.Port {
		return false
	}
	if far.IP == nil || far.IP.IsUnspecified() {
		far.IP = net.IPv4(127, 0, 0, 1)
	}
	return far.IP.Equal(near.IP) || near.IP.IsUnspecified() && far.IP.IsLoopback()
}
