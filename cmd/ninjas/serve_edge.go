package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/labs/study"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// edgeFlags are the flags of serve that an edge host has a use for.
var edgeFlags = []string{"upstream", "ssh", "host-key", "authorized-keys", "max-visitors", "max-per-address", "max-idle", "lessons"}

// serveEdge takes SSH visitors, and runs their clients against the upstream.
func (f *serveFlags) serveEdge(cmd *cobra.Command) error {
	var p flagParser
	if f.ssh.addr == "" {
		p.check(errors.New("--upstream needs --ssh, such as --ssh :2222"))
	}
	p.check(f.ssh.check())
	addr := parseFlag(&p, "upstream", f.upstream, serverAddress)
	if p.err != nil {
		return p.err
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(edgeFlags, flag.Name) {
			warn(cmd, fmt.Sprintf("--%s does nothing with --upstream: set it on the upstream host", flag.Name))
		}
	})

	lessons, err := visitorLessons(cmd, f.lessons)
	if err != nil {
		return err
	}

	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	state := openState(stderr)
	defer state.close(stderr)
	door, err := f.ssh.open(state, stderr)
	if err != nil {
		return err
	}
	fmt.Fprintf(stderr, "This is an edge host of %s, which keeps the records. The log is in %s\n", addr, state.dir)

	upstream := host.NewUpstream(func(ctx context.Context) (*netmgr.Conn, error) { return netmgr.Connect(ctx, addr) })
	edge := study.NewEdge(ctx, studyAt(addr))
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { describeUpstream(ctx, upstream, stderr) })
	background.Go(func() { host.LogLoad(ctx, state.log.Logger) })
	state.scores = ui.OpenVisitorScores(state.dir, state.log.Logger)
	door.serve(ctx, func(ctx context.Context, s *ui.Session) error {
		s.Lessons, s.Scores = lessons, state.scores
		if err := s.VisitUpstream(ctx, upstream); !errors.Is(err, ui.ErrNoRooms) {
			return err
		}
		// The SSH user's name goes with them, since an ID or a code there brings them back as themselves.
		parting, err := edge.Attend(ctx, s)
		if err == nil && parting != "" {
			err = errors.New(strings.TrimSuffix(parting, ".")) // which is what stays on their screen
		}
		return err
	})
	return nil
}

// describeUpstream says what visitors would find now. Each of them asks again, so the
// upstream may be started later.
func describeUpstream(ctx context.Context, upstream *host.Upstream, stderr io.Writer) {
	switch service, _, err := upstream.Probe(ctx); {
	case ctx.Err() != nil:
	case err != nil:
		fmt.Fprintf(stderr, "ninjas: warning: %v. Visitors are told so until it answers. Is its --listen open to other machines?\n", err)
	case service == host.WholeLobby:
		fmt.Fprintf(stderr, "The upstream has a lobby, and is a round trip of %v away.\n", game.Millis(upstream.RoundTrip()))
	case service == host.RoomsByName:
		fmt.Fprintln(stderr, "ninjas: warning: the upstream is an older release, so visitors get only its main room, and rooms by name")
	default:
		fmt.Fprintln(stderr, "The upstream has no rooms, so visitors join its study or lecture. Its records will lack their SSH round trips.")
	}
}
