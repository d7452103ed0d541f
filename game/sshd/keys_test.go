package sshd

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
)

func file(tb testing.TB, text string) string {
	path := filepath.Join(tb.TempDir(), "keys")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestHostKeyIsMadeOnceAndKeptPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "key")
	made, err := LoadHostKey(path)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := LoadHostKey(path); err != nil || !bytes.Equal(again.PublicKey().Marshal(), made.PublicKey().Marshal()) {
		t.Errorf("the key changed: %v", err)
	}
	if runtime.GOOS == "windows" {
		return
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
	_ = os.Chmod(path, 0o644)
	if _, err := LoadHostKey(path); err == nil || !strings.Contains(err.Error(), "chmod 600") {
		t.Errorf("a key that anyone can read gave %v", err)
	}
}

func TestAnotherFileIsNotTakenForAHostKey(t *testing.T) {
	path := file(t, "my thesis")
	_, err := LoadHostKey(path)
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "my thesis" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestReadAuthorizedKeys(t *testing.T) {
	key := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(newKey(t).PublicKey())))
	two := "# the class\r\n\r\n" + key + " zoë@home\r\n  no-pty " + key
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(two)
	for _, text := range []string{two, "\ufeff" + two, wide, strings.ReplaceAll(two, "\n", "")} {
		if keys, err := ReadAuthorizedKeys(file(t, text)); len(keys) != 2 {
			t.Errorf("%q gave %d keys, %v", text, len(keys), err)
		}
	}
	for want, text := range map[string]string{
		"has no keys":            "# nobody\n",
		":2: this is not a":      key + "\nssh-ed25519 AAAA\n",
		"from is not supported":  `from="192.0.2.1" ` + key,
		"over the limit of 4 MB": strings.Repeat("#", maxKeyFile+1),
	} {
		if _, err := ReadAuthorizedKeys(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzAuthorizedKeys(f *testing.F) {
	f.Add("# a comment\nrestrict " + string(ssh.MarshalAuthorizedKey(newKey(f).PublicKey())))
	f.Fuzz(func(t *testing.T, text string) {
		if keys, err := ReadAuthorizedKeys(file(t, text)); (err == nil) != (len(keys) > 0) {
			t.Errorf("%d keys, and %v", len(keys), err)
		}
	})
}
