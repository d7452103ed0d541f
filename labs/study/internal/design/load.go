package design

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/spec"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
)

//go:embed designs
var files embed.FS

// BuiltIn returns the names of the built-in designs.
func BuiltIn() []string { return []string{"course", "jitter", "time-delay", "duel", "lecture"} }

func embedded(name string) string {
	text, _ := files.ReadFile("designs/" + name + ".toml") // the tests load each of them
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var notInName = regexp.MustCompile(`[^\pL\pN_]+`)

// Load returns a built-in design, or reads a study file or a PlayerConfig.csv.
func Load(nameOrPath string) (*Design, error) {
	if slices.Contains(BuiltIn(), nameOrPath) {
		d, err := Parse("the design "+nameOrPath, nameOrPath, embedded(nameOrPath))
		if err == nil {
			d.noteRelease(nameOrPath)
		}
		return d, err
	}
	path := nameOrPath
	source, err := tomlfile.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%.200q is neither a file nor a built-in design (%s)", path, strings.Join(BuiltIn(), ", "))
	} else if err != nil {
		return nil, err
	}
	extension := filepath.Ext(path)
	isConfig := slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(extension))
	if isConfig {
		source, err = fromPlayerConfig(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	source, err = spec.Bundle(path, source, spec.Beside(path))
	if err != nil {
		return nil, err
	}
	name := notInName.ReplaceAllString(strings.TrimSuffix(filepath.Base(path), extension), "-")
	d, err := Parse(path, fmt.Sprintf("%.60s", strings.Trim(name, "-_")), source)
	if err == nil && isConfig {
		d.noteRelease("player-config")
	}
	return d, err
}
