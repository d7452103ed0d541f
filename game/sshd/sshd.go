// Package sshd serves the game over SSH. It gives each visitor a ui.Session on
// their own terminal, and nothing else: there is no shell, command, subsystem,
// forwarding or agent.
//
// A visitor's game client runs here, on the host. Only keys and frames cross
// the real network, so no prediction can hide its round trip. The package
// measures that round trip, and paces frames by it.
package sshd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/ui"
)

// Config describes a server.
type Config struct {
	HostKey ssh.Signer
	// Authorized, if it is not nil, are the only keys that may enter.
	Authorized []ssh.PublicKey
	Limits     Limits
	Log        *slog.Logger // may be nil
	// Visit is called for each visitor, on a goroutine of their own. It must
	// return once its context ends. The visitor is told its error.
	Visit func(context.Context, *ui.Session) error
}

var errShutdown = host.ErrShutdown

type server struct {
	Config
	ssh       *ssh.ServerConfig
	admission admission
}

// Serve takes visitors from the listener until ctx ends. It then tells them,
// restores their terminals, and returns once every Visit has.
func Serve(ctx context.Context, listener net.Listener, config Config) {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &server{Config: config, ssh: sshConfig(config), admission: admission{limits: config.Limits}}
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	var open sync.WaitGroup
	defer open.Wait()
	for {
		tcp, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(50 * time.Millisecond) // out of descriptors, most likely, which passes
			continue
		}
		slot, ok := s.admission.admit(tcp.RemoteAddr())
		if !ok {
			_ = tcp.SetDeadline(time.Now().Add(closeTimeout))
			printReason(tcp, slot.refusal)
			tcp.Close()
			continue
		}
		open.Go(func() {
			defer s.admission.release(slot)
			s.serveConn(ctx, tcp, slot.refusal)
		})
	}
}

func sshConfig(config Config) *ssh.ServerConfig {
	c := &ssh.ServerConfig{ServerVersion: "SSH-2.0-FruitNinjas", NoClientAuth: config.Authorized == nil}
	c.AddHostKey(config.HostKey)
	if c.NoClientAuth {
		return c
	}
	known := map[string]bool{}
	for _, key := range config.Authorized {
		known[string(key.Marshal())] = true
	}
	c.PublicKeyCallback = func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !known[string(key.Marshal())] {
			return nil, fmt.Errorf("the key %s is not authorised", ssh.FingerprintSHA256(key))
		}
		return new(ssh.Permissions), nil
	}
	return c
}
