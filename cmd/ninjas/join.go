package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/labs/study"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func init() { commands = append(commands, joinCommand) }

type joinFlags struct {
	player matchPlayerFlags
	room   string
	watch  bool
}

func joinCommand() *cobra.Command {
	var f joinFlags
	cmd := &cobra.Command{
		Use:   "join HOST[:PORT]",
		Short: "Join a match or a study on a server",
		Long: "Join a match that ninjas serve is hosting. The port is " + gamePort + " unless you give one.\n" +
			"Flags such as --latency add to any lag that the host has set.\n" +
			"If the connection drops in a match, join tries for 30 s to get your seat back.\n\n" +
			"If the host runs a study or a lecture, you take part in it. To come back later,\n" +
			"use --name with your ID in the study, such as P07, or your code in the lecture.",
		Example: "  ninjas join localhost\n" +
			"  ninjas join localhost:9876 --name Kai --latency 250ms",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("join takes one address, such as localhost:%s", gamePort)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.join(cmd, args[0]) },
	}
	cmd.Flags().SortFlags = false
	f.player.register(cmd)
	cmd.Flags().StringVar(&f.room, "room", "", "the room's name, on a server that has several")
	cmd.Flags().BoolVar(&f.watch, "watch", false, "watch, and take no seat")
	addSettings(cmd, setting.Link())
	return cmd
}

func (f *joinFlags) join(cmd *cobra.Command, server string) error {
	var p flagParser
	link, err := linkFromFlags(cmd)
	p.check(err)
	addr, err := serverAddress(server)
	p.check(err)
	p.check(needTerminal())
	if p.err != nil {
		return p.err
	}
	dial := func(ctx context.Context) (*netmgr.Conn, error) { return connect(ctx, link.Transport, addr) }
	conn, err := dial(cmd.Context())
	if err != nil {
		return err
	}
	defer conn.Close()
	var parting *string // if the server hosts a study
	err = f.player.run(cmd, func(s *ui.Session, options ui.PlayOptions) (*game.Result, error) {
		options.Client = client.Config{Room: game.CleanName(f.room), Watch: f.watch, Link: link, Seed: game.Seed(rand.Uint64())}
		options.Redial = dial
		result, err := s.Play(cmd.Context(), conn, options)
		switch {
		case !errors.Is(err, client.ErrStudy):
			return result, err
		case link != netmgr.Link{Distribution: link.Distribution, Direction: link.Direction, Transport: link.Transport}:
			return nil, usageError{fmt.Errorf("%w, which sets the link: join without --latency, --jitter, --loss and the other flags of a link", err)}
		}
		words, err := attend(cmd.Context(), s, addr, f.player.name)
		parting = &words
		return nil, err
	})
	if parting != nil && err == nil {
		sayParting(cmd.ErrOrStderr(), *parting)
	}
	return err
}

// connect opens a connection to a server, and says what to try if UDP does not get through.
func connect(ctx context.Context, transport netmgr.Transport, addr string) (*netmgr.Conn, error) {
	conn, err := transport.Connect(ctx, addr)
	if errors.Is(err, netmgr.ErrNoAnswer) {
		err = fmt.Errorf("%w. UDP may be blocked on the way, or no server is there. Try TCP, with --transport tcp", err)
	}
	return conn, err
}

// attend takes part in the study at an address, under an ID if one is given. The
// ID stands in for the user's name meanwhile, since a study is not to know that.
func attend(ctx context.Context, s *ui.Session, addr, id string) (string, error) {
	name := s.Settings.Name
	defer func() { s.Settings.Name = name }()
	s.Settings.Name = id
	return study.AttendBy(ctx, s, studyAt(addr))
}

func studyAt(addr string) study.Connector {
	return func(ctx context.Context, t netmgr.Transport) (*netmgr.Conn, error) { return t.Connect(ctx, addr) }
}

// serverAddress completes HOST[:PORT].
func serverAddress(server string) (string, error) {
	server = strings.TrimSpace(server)
	name, port, err := net.SplitHostPort(server)
	if err != nil {
		name, port = strings.Trim(server, "[]"), gamePort
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || server == "" || strings.ContainsAny(name, "/ @") {
		return "", fmt.Errorf("%.80q is not an address: write it like localhost or localhost:%s", server, gamePort)
	}
	return net.JoinHostPort(name, port), nil
}

// joinEntry is the menu's way to a server. It is wired here, and not in ui,
// because only a local player may make this process connect somewhere.
func joinEntry() ui.Entry {
	server := "localhost"
	return ui.Entry{Title: "Join a server", Hint: "Play on somebody's ninjas serve", Run: func(ctx context.Context, s *ui.Session) error {
		answer, err := s.Ask(ctx, "JOIN A SERVER", "Its address, as HOST or HOST:PORT", server)
		if answer == "" {
			return err
		}
		server = answer
		addr, err := serverAddress(server)
		if err != nil {
			return err
		}
		dial := func(ctx context.Context) (*netmgr.Conn, error) { return netmgr.Connect(ctx, addr) }
		conn, err := dial(ctx)
		if err != nil {
			return err
		}
		_, err = s.Play(ctx, conn, ui.PlayOptions{Redial: dial})
		if errors.Is(err, client.ErrStudy) {
			_, err = attend(ctx, s, addr, "")
		}
		return err
	}}
}
