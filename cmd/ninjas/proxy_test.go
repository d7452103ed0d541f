//go:build unix

package main

import (
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine/term/termtest"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func testProxy(t *testing.T, ninjas realBinary) {
	service, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	go func() {
		if c, err := service.Accept(); err == nil {
			_, _ = io.Copy(c, c)
			c.Close()
		}
	}()
	cmd := ninjas.command(t, "proxy", "--listen", "0", "--to", service.Addr().String(), "--latency", "3t")
	p := termtest.Start(t, cmd, 200, 24)
	c, err := net.Dial("tcp", p.WaitMatch(`Relaying (\S+) to .* latency 100 ms`)[1])
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	start := time.Now()
	_, _ = c.Write([]byte("x"))
	if _, err := c.Read(make([]byte, 1)); err != nil || time.Since(start) < 100*time.Millisecond {
		t.Errorf("the echo took %v: %v", time.Since(start), err)
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if p.Exit() != 0 {
		t.Error("SIGTERM is a failure")
	}
	p.WaitFor("bytes_up=1 bytes_down=1")
}

func TestProxyDescribesItsWholeLink(t *testing.T) {
	link := netmgr.Link{Loss: netmgr.LossPercent, Transport: netmgr.UDP, Burst: 3}
	if got := describeProxyLink(link); !strings.HasSuffix(got, "loss 1%, direction both, udp, burst 3") {
		t.Errorf("got %q", got)
	}
}

func TestProxyRefusesBadFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--listen 0":                          `"to" not set`,
		"--listen 0 --to nowhere":             "--to",
		"--listen 0 --to 1 --latency 1ms,2ms": "one value",
		"--listen 0 --to 1 --loss 60%":        "0% to 50%",
	} {
		if _, err := execute(t, strings.Fields("proxy "+flags)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", flags, err)
		}
	}
	for to, want := range map[string]bool{"127.0.0.1:80": true, ":80": true, "127.0.0.1:81": false, "127.0.0.2:80": false} {
		if leadsBack(to, "127.0.0.1:80") != want {
			t.Errorf("%s leads back: %v", to, !want)
		}
	}
}
