package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

const gamePort = "9876"

func init() { commands = append(commands, serveCommand) }

type serveFlags struct {
	match         matchFlags
	listen        string
	players, bots int
	maxPing       string
	lessons       string
	ssh           sshFlags
	lobby         host.LobbyLimits
	upstream      string
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Host matches for others to join",
		Long: "Host matches until you press Ctrl-C. Players come in with ninjas join. A match\n" +
			"starts when every seat is taken. The flags decide each player's link and\n" +
			"techniques.\n\n" +
			"With --ssh, visitors need only ssh. They get a menu, lessons and rooms.\n\n" +
			"With --ssh and --upstream, this is an edge host. It only draws its visitors'\n" +
			"screens. They play in the rooms, the study or the lecture of the upstream host.",
		Example: "  ninjas serve --latency 250ms,0          # lag the first player only\n" +
			"  ninjas serve --listen :9876 --players 4 --netcode fair\n" +
			"  ninjas serve --ssh :2222                # visitors run: ssh -p 2222 HOST\n" +
			"  ninjas serve --ssh :2222 --upstream hall.example.edu",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("upstream") {
				return f.serveEdge(cmd)
			}
			return f.serve(cmd)
		},
	}
	cmd.Flags().StringVar(&f.listen, "listen", "127.0.0.1:"+gamePort, "`address` to listen on; :"+gamePort+" is open to other machines")
	cmd.Flags().IntVar(&f.players, "players", 2, "how many seats the match has, counting those of bots")
	cmd.Flags().IntVar(&f.bots, "bots", 0, "how many of the seats go to bots")
	cmd.Flags().StringVar(&f.maxPing, "max-ping", "0", "turn away a player whose round trip is above this `time`; 0 takes anyone")
	f.ssh.register(cmd)
	cmd.Flags().StringVar(&f.upstream, "upstream", "", "be an edge host: SSH visitors play on the host at this `HOST[:PORT]`")
	cmd.Flags().StringVar(&f.lessons, "lessons", "", "offer SSH visitors the lessons in this `folder` too")
	f.lobby = host.DefaultLobbyLimits()
	cmd.Flags().IntVar(&f.lobby.Rooms, "max-rooms", f.lobby.Rooms, "limit on the rooms that visitors have open, counting the visitors of edge hosts")
	cmd.Flags().IntVar(&f.lobby.Bots, "max-bots", f.lobby.Bots, "limit on the bots in visitors' rooms")
	f.match.register(cmd)
	return cmd
}

func (f *serveFlags) config(cmd *cobra.Command) (host.Config, error) {
	if !cmd.Flags().Changed("players") {
		f.players = min(max(f.players, f.bots+1), game.MaxPlayers)
	}
	var p flagParser
	if f.players < 1 || f.players > game.MaxPlayers {
		p.check(fmt.Errorf("--players: %d is out of range: use 1 to %d", f.players, game.MaxPlayers))
	}
	if f.lobby.Rooms < 0 || f.lobby.Bots < 0 {
		p.check(errors.New("--max-rooms and --max-bots cannot be negative"))
	}
	p.check(f.ssh.check())
	config, err := f.match.config()
	p.check(err)
	bots, err := f.match.bots(f.bots, f.players)
	p.check(err)
	config.Seats, config.MaxPing = f.players, parseFlag(&p, "max-ping", f.maxPing, game.ParseDelay)
	config.Hold = server.DefaultHold
	return host.Config{Config: config, Bots: bots}, p.err
}

func (f *serveFlags) warn(cmd *cobra.Command, config server.Config) {
	players := f.players
	if f.ssh.addr != "" {
		players = game.MaxPlayers // visitors' rooms take these flags too
	}
	f.match.warn(players, f.bots)
	warnOfSeats(cmd, setting.Seats(config.Setup, config.Treatments, players))
	f.ssh.warn(cmd, "lessons")
	for _, name := range []string{"max-rooms", "max-bots"} {
		if f.ssh.addr == "" && cmd.Flags().Changed(name) {
			warn(cmd, fmt.Sprintf("--%s: without --ssh, it limits only the visitors of edge hosts", name))
		}
	}
	warnOfTime(cmd, "max-ping", f.maxPing)
	for seat, t := range config.Treatments[:f.players] {
		if config.MaxPing > 0 && t.Link.Latency >= config.MaxPing {
			warn(cmd, fmt.Sprintf("--max-ping: player %d will be turned away, since the %v of --latency counts towards the limit of %v",
				seat+1, game.Millis(t.Link.Latency), game.Millis(config.MaxPing)))
			break
		}
	}
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	config, err := f.config(cmd)
	if err != nil {
		return err
	}
	lessons, err := visitorLessons(cmd, f.lessons)
	if err != nil {
		return err
	}
	f.warn(cmd, config.Config)
	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	listener, err := listen(f.listen)
	if err != nil && f.ssh.addr != "" && !cmd.Flags().Changed("listen") {
		// The host asked only for SSH, so the usual port is no reason to stop.
		fmt.Fprintf(stderr, "ninjas: warning: %v; using another port\n", err)
		listener, err = listen("0")
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	state := openState(stderr)
	defer state.close(stderr)
	state.keep(&config.Config)

	var door *sshDoor
	if f.ssh.addr != "" {
		door, err = f.ssh.open(state, stderr)
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(stderr, "Listening on %s for %d players. Each runs: ninjas join %s\n", listener.Addr(), f.players-f.bots, listener.Addr())
	sayIfLoopback(stderr, "listen", listener.Addr())
	if err := listener.Missing(); err != nil {
		fmt.Fprintf(stderr, "ninjas: warning: %v; players can join only over TCP\n", err)
	} else if cmd.Flags().Changed("transport") {
		fmt.Fprintf(stderr, "--transport is for bots and SSH visitors. Other players choose their own, as in: ninjas join %s --transport udp\n", listener.Addr())
	}
	fmt.Fprintln(stderr, "Keeping records, replays and the log in", state.dir)

	lobby := host.OpenLobby(config, f.lobby)
	var doors sync.WaitGroup
	doors.Go(func() { lobby.Serve(ctx, listener) })
	if door != nil {
		state.scores = ui.OpenVisitorScores(state.dir, state.log.Logger)
		doors.Go(func() {
			door.serve(ctx, func(ctx context.Context, s *ui.Session) error {
				s.Lessons, s.Scores = lessons, state.scores
				return s.Visit(ctx, lobby)
			})
		})
	}
	host.LogLoad(ctx, state.log.Logger)
	<-ctx.Done()
	lobby.Close(host.ErrShutdown.Error())
	doors.Wait()
	return nil
}

// listen listens for every transport on the address that --listen gave. A bare
// port is on loopback.
func listen(addr string) (*netmgr.Listener, error) {
	addr, err := address("listen", addr)
	if err != nil {
		return nil, err
	}
	return netmgr.ListenAll(addr)
}

// address checks the HOST:PORT that a flag gave. A bare port is on loopback.
func address(flag, addr string) (string, error) {
	if addr != "" && strings.Trim(addr, "0123456789") == "" {
		addr = "127.0.0.1:" + addr
	}
	_, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return "", usageError{fmt.Errorf("--%s: %q is not an address: write it like 127.0.0.1:%s", flag, addr, gamePort)}
	}
	return addr, nil
}

func sayIfLoopback(w io.Writer, flag, addr string) {
	if ip, port, _ := net.SplitHostPort(addr); net.ParseIP(ip).IsLoopback() {
		fmt.Fprintf(w, "Only this machine can connect. To open it to others, use --%s :%s\n", flag, port)
	}
}
