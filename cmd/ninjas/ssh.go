package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"github.com/fruitninjas/fruitninjas/game/sshd"
	"github.com/fruitninjas/fruitninjas/game/ui"
)

// sshFlags are the flags of a command that can take visitors over SSH.
type sshFlags struct {
	addr                    string // empty for no SSH
	hostKey, authorizedKeys string
	limits                  sshd.Limits
}

func (f *sshFlags) register(cmd *cobra.Command) { f.registerWith(cmd, sshd.DefaultLimits()) }

func (f *sshFlags) registerWith(cmd *cobra.Command, limits sshd.Limits) {
	flags := cmd.Flags()
	f.limits = limits
	flags.StringVar(&f.addr, "ssh", "", "take visitors over SSH at this `address`; :2222 is open to other machines")
	flags.StringVar(&f.hostKey, "host-key", "", "`file` of the SSH host key, made if it is missing (default in the state folder)")
	flags.StringVar(&f.authorizedKeys, "authorized-keys", "", "let in only the SSH keys in this `file` (default anyone)")
	flags.IntVar(&f.limits.Connections, "max-visitors", f.limits.Connections, "limit on the SSH connections that are open at once")
	flags.IntVar(&f.limits.PerAddress, "max-per-address", f.limits.PerAddress, "limit on the SSH connections from one address")
	flags.DurationVar(&f.limits.Idle, "max-idle", f.limits.Idle, "disconnect an SSH visitor after this `time` without input")
}

// check reports what, if anything, is wrong with the flags.
func (f *sshFlags) check() error {
	var p flagParser
	switch {
	case f.addr == "" && f.hostKey+f.authorizedKeys != "":
		p.check(errors.New("--host-key and --authorized-keys need --ssh, such as --ssh :2222"))
	case f.limits.Connections < 1 || f.limits.PerAddress < 1:
		p.check(errors.New("--max-visitors and --max-per-address must be at least 1"))
	case f.limits.Idle < time.Second:
		p.check(errors.New("--max-idle must be at least 1s"))
	}
	return p.err
}

// warn looks for flags that need --ssh: its own, and those named.
func (f *sshFlags) warn(cmd *cobra.Command, others ...string) {
	warnUnless(cmd, f.addr != "", "--ssh", append(others, "max-visitors", "max-per-address", "max-idle")...)
}

// An sshDoor is a port that is ready for visitors.
type sshDoor struct {
	listener net.Listener
	config   sshd.Config
}

// open reads the keys, listens, and says how to connect.
func (f *sshFlags) open(state *state, stderr io.Writer) (*sshDoor, error) {
	addr, err := address("ssh", f.addr)
	if err := cmp.Or(f.check(), err); err != nil {
		return nil, err
	}
	config, who := sshd.Config{Limits: f.limits, Log: state.log.Logger}, "anyone"
	if f.authorizedKeys != "" {
		config.Authorized, err = sshd.ReadAuthorizedKeys(f.authorizedKeys)
		if err != nil {
			return nil, usageError{fmt.Errorf("--authorized-keys: %w", err)}
		}
		who = "the keys in " + f.authorizedKeys
	}
	config.HostKey, err = sshd.LoadHostKey(cmp.Or(f.hostKey, filepath.Join(state.dir, "ssh_host_key")))
	if err != nil {
		return nil, usageError{fmt.Errorf("--host-key: %w", err)}
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot take SSH visitors: %w", err)
	}

	bound := listener.Addr().(*net.TCPAddr)
	name := bound.IP.String()
	if bound.IP.IsUnspecified() {
		name = "THIS-MACHINE"
	}
	fmt.Fprintf(stderr, "SSH is open on %s to %s. Each runs: ssh -p %d %s\n", bound, who, bound.Port, name)
	fmt.Fprintln(stderr, "The host key's fingerprint is", ssh.FingerprintSHA256(config.HostKey.PublicKey()))
	sayIfLoopback(stderr, "ssh", bound.String())
	return &sshDoor{listener, config}, nil
}

// serve calls visit for each visitor, until ctx ends and they have all left.
func (d *sshDoor) serve(ctx context.Context, visit func(context.Context, *ui.Session) error) {
	d.config.Visit = visit
	sshd.Serve(ctx, d.listener, d.config)
}
