package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func init() { commands = append(commands, joinCommand) }

type joinFlags struct {
	player matchPlayerFlags
	link   linkFlags
	room   string
	watch  bool
}

func joinCommand() *cobra.Command {
	var f joinFlags
	cmd := &cobra.Command{
		Use:   "join HOST[:PORT]",
		Short: "Join a match on a server",
		Long: "Join a match that ninjas serve is hosting. The port is " + gamePort + " unless you give one.\n" +
			"The link flags add to whatever the host imposes.",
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
	f.link.register(cmd)
	return cmd
}

func (f *joinFlags) join(cmd *cobra.Command, server string) error {
	var p flagParser
	link, err := f.link.link()
	p.check(err)
	addr, err := serverAddress(server)
	p.check(err)
	if p.check(needTerminal()); p.err != nil {
		return p.err
	}
	conn, err := netmgr.Connect(cmd.Context(), addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	return f.player.run(cmd, func(s *ui.Session, options ui.PlayOptions) (*game.Result, error) {
		options.Client = client.Config{Room: game.CleanName(f.room), Watch: f.watch, Link: link, Seed: game.Seed(rand.Uint64())}
		return s.Play(cmd.Context(), conn, options)
	})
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
		conn, err := netmgr.Connect(ctx, addr)
		if err != nil {
			return err
		}
		_, err = s.Play(ctx, conn, ui.PlayOptions{})
		return err
	}}
}
