package replay

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/netcode/adaptivedelay"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// The limits of a file. The longest match of eight players has a quarter as many lines.
const (
	maxLines = 2_000_000
	maxLine  = 1024
	maxClock = time.Hour
	maxTick  = 1 << 20
	maxFixed = 1000 * engine.Cell

	// No server takes this many samples, and judging more could take hours.
	sampleRate  = 1000             // a second
	sampleBurst = 15 * time.Second // how far they may run ahead of that rate
)

// How a file can begin, other than with its first line.
const (
	gzipMagic     = "\x1f\x8b"
	byteOrderMark = "\ufeff"
)

var errNotReplay = errors.New("this is not a Fruit Ninjas replay")

// A Replay is a match that was read from a file.
type Replay struct {
	server.Recording
	// CutOff is true if the file ends early. The match is then whole up to End,
	// but there is no checksum to compare.
	CutOff bool
}

// Verify plays the match again, and returns its result if that is as recorded.
func (r *Replay) Verify() (game.Result, error) {
	result := r.Rerun().Result
	switch {
	case r.CutOff:
		return result, fmt.Errorf("the file is cut off at tick %d: it plays that far, but has no checksum to compare", engine.TicksIn(r.End))
	case result.Checksum != r.Result.Checksum:
		return result, fmt.Errorf("playing it again gives checksum %v, but %v was recorded", result.Checksum, r.Result.Checksum)
	}
	return result, nil
}

// Open reads the replay file at path, or the only one in a folder.
func Open(path string) (*Replay, error) {
	if entries, err := os.ReadDir(path); err == nil {
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != Extension })
		if len(entries) != 1 {
			return nil, fmt.Errorf("%s is a folder with %d replays in it: name one %s file", path, len(entries), Extension)
		}
		path = filepath.Join(path, entries[0].Name())
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Read reads a replay as it was written, or after somebody has unpacked it.
func Read(r io.Reader) (*Replay, error) {
	p := parser{replay: &Replay{CutOff: true}, budget: server.StartTime()}
	p.replay.End = server.StartTime()
	in := bufio.NewReaderSize(r, maxLine)
	if mark, _ := in.Peek(len(byteOrderMark)); string(mark) == byteOrderMark {
		_, _ = in.Discard(len(mark))
	}
	start, err := in.Peek(len(magic))
	switch {
	case strings.HasPrefix(string(start), gzipMagic):
		var zip *gzip.Reader
		zip, err = gzip.NewReader(in)
		if err == nil {
			err = p.read(bufio.NewReaderSize(zip, maxLine))
		}
	case string(start) == magic:
		err = p.read(in)
	case !strings.HasPrefix(magic, string(start)) && !strings.HasPrefix(gzipMagic, string(start)):
		err = errNotReplay
	}
	switch ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); {
	case !ended:
		return nil, err
	case len(p.replay.Inputs) == 0:
		return nil, errors.New("the file is cut off before the match begins")
	case p.replay.CutOff:
		p.dropLastMoment()
	}
	return p.replay, nil
}

type parser struct {
	replay   *Replay
	line     int
	rest     string // of the line
	err      error
	previous [game.MaxPlayers]wire.Sample
	points   []netmgr.TracePoint // of the next trace
	traces   []netmgr.Trace
	budget   time.Duration // the time by which the samples so far are paid for
}

// read parses whole lines until there is an error, which at best is io.EOF.
func (p *parser) read(in *bufio.Reader) error {
	for p.line = 1; p.line <= maxLines; p.line++ {
		text, err := in.ReadSlice('\n')
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return err
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("the file is damaged at line %d: it is longer than %d bytes", p.line, maxLine)
		case err != nil:
			return fmt.Errorf("the file is damaged at line %d: %w", p.line, err)
		}
		p.rest = strings.TrimSpace(string(text))
		p.parse(p.word())
		if p.err == nil && p.rest != "" {
			p.err = fmt.Errorf("%.20q is left over", p.rest)
		}
		if p.err != nil && p.line == 1 {
			return p.err
		} else if p.err != nil {
			return fmt.Errorf("the file is damaged at line %d: %w", p.line, p.err)
		}
	}
	return fmt.Errorf("the file has more than %d lines", maxLines)
}

func (p *parser) parse(word string) {
	r := p.replay
	kind := slices.Index(inputWords[:], word)
	switch {
	case p.line == 1 && word != magic:
		p.err = errNotReplay
	case p.line == 1:
		if v := number(p, 1, math.MaxInt32); p.err != nil {
			p.err = errNotReplay
		} else if v > version {
			p.err = fmt.Errorf("this replay has format version %d, and this release reads up to version %d: get a newer one", v, version)
		}
	case p.line > 2 && word == "":
	case p.line == 2 && word == "setup":
		p.setup()
	case p.line == 2 || !r.CutOff:
		p.err = fmt.Errorf("%.20q is out of place", word)
	case word == "follow" && len(r.Inputs) == 0:
		r.Setup.FollowLink = true
	case word == "subtick" && len(r.Inputs) == 0:
		r.Setup.SubTick = true
	case word == "fruit" && len(r.Inputs) == 0:
		p.fruit()
	case word == "origin" && len(r.Inputs) == 0:
		r.Origin = number[time.Duration](p, 0, math.MaxInt64/2)
	case word == "point" && len(r.Inputs) == 0:
		p.point()
	case word == "trace" && len(r.Inputs) == 0:
		p.trace()
	case word == "link" && len(r.Inputs) > 0 && r.Inputs[len(r.Inputs)-1].Profile != nil:
		p.link(&r.Inputs[len(r.Inputs)-1].Profile.Link)
	case kind >= 0:
		p.input(server.InputKind(kind))
	case word == "end":
		r.End += number(p, 0, maxClock-r.End)
		r.Result.Checksum, r.CutOff = game.Checksum(p.unsigned()), false
	default:
		p.err = fmt.Errorf("%.20q is unknown", word)
	}
}

func (p *parser) setup() {
	s := &p.replay.Setup
	s.Seed = game.Seed(p.unsigned())
	s.Rules = game.Rules{
		Mode:   number[game.Mode](p, 0, math.MaxUint8),
		Length: number[engine.Tick](p, 0, maxTick),
		Speed:  number[game.Percent](p, 0, math.MaxUint16),
	}
	s.RewindLimit, s.Opponent = number[engine.Tick](p, 0, maxTick), number(p, 0, maxClock)
	if p.err == nil {
		p.err = s.Check()
	}
}

func (p *parser) fruit() {
	s := &p.replay.Setup
	vec := func() engine.Vec {
		return engine.Vec{X: number(p, -maxFixed, maxFixed), Y: number(p, -maxFixed, maxFixed)}
	}
	s.Placed = append(s.Placed, game.Fruit{
		ID:   game.FruitID(len(s.Placed) + 1),
		Kind: number(p, 0, game.Bomb), Owner: number(p, 0, game.Nobody), Golden: p.flag(),
		Path: engine.Trajectory{Start: number[engine.Tick](p, -maxTick, maxTick), Pos: vec(), Vel: vec(), Acc: vec()},
	})
	if len(s.Placed) > server.MaxPlaced {
		p.err = fmt.Errorf("more than %d fruit are placed", server.MaxPlaced)
	}
}

func (p *parser) input(kind server.InputKind) {
	r := p.replay
	r.End += number(p, 0, maxClock-r.End)
	in := server.Input{At: r.End, Kind: kind, Seat: number[game.Seat](p, 0, game.MaxPlayers-1)}
	switch kind {
	case server.Joined, server.Retuned:
		in.Profile = p.profile()
	case server.Sampled:
		s := &p.previous[in.Seat]
		s.Seq = game.Seq(int(s.Seq) + number(p, -int(s.Seq), maxTick-int(s.Seq)))
		s.Tick += number(p, -maxTick-s.Tick, maxTick-s.Tick)
		steer := number(p, 0, 2)
		s.Steer, s.Sheathe = steer > 0, steer == 2
		s.Vec.X += game.Grain * number(p, (-maxFixed-s.Vec.X)/game.Grain, (maxFixed-s.Vec.X)/game.Grain)
		s.Vec.Y += game.Grain * number(p, (-maxFixed-s.Vec.Y)/game.Grain, (maxFixed-s.Vec.Y)/game.Grain)
		in.Sample = *s
		p.budget = max(p.budget, in.At) + time.Second/sampleRate
		if p.budget > in.At+sampleBurst {
			p.err = fmt.Errorf("samples come at more than %d a second", sampleRate)
		}
	case server.Measured:
		in.RoundTrip = number(p, 0, wire.Silence)
	}
	if len(r.Inputs) == 0 && (kind != server.Joined || in.At > server.StartTime()+time.Millisecond) {
		p.err = errors.New("the match does not begin with a player joining")
	}
	r.Inputs = append(r.Inputs, in)
}

func (p *parser) profile() *server.Profile {
	profile := &server.Profile{Bot: p.flag()}
	profile.Netcode = number(p, 0, netcode.All())
	profile.Link = netmgr.Link{
		Latency: number(p, 0, maxClock), Jitter: number(p, 0, maxClock), Distribution: number(p, 0, netmgr.Normal),
		Loss: number(p, 0, 100*netmgr.LossPercent), Direction: number(p, 0, netmgr.Down),
	}
	profile.Adaptive = adaptivedelay.Config{
		Base: number(p, 0, maxClock), Target: number(p, 0, maxClock),
		Rise: number[adaptivedelay.Rate](p, 0, math.MaxInt32), Fall: number[adaptivedelay.Rate](p, 0, math.MaxInt32),
	}
	name, err := strconv.Unquote(p.rest)
	if err != nil {
		err = fmt.Errorf("%.20q is not a name in quotes", p.rest)
	}
	profile.Name, p.rest = game.CleanName(name), ""
	for _, problem := range []error{err, profile.Link.Check(), profile.Adaptive.Check()} {
		if p.err == nil {
			p.err = problem
		}
	}
	return profile
}

// dropLastMoment forgets the inputs of the last moment of a cut-off file. Some
// may be lost, and without them the rest might be judged differently.
func (p *parser) dropLastMoment() {
	r := p.replay
	if r.End > r.Inputs[0].At {
		r.Inputs = slices.DeleteFunc(r.Inputs, func(in server.Input) bool { return in.At == r.End })
		r.End--
	}
}

func (p *parser) word() (word string) {
	word, p.rest, _ = strings.Cut(p.rest, " ")
	return word
}

func (p *parser) flag() bool { return number(p, 0, 1) == 1 }

func (p *parser) unsigned() uint64 {
	word := p.word()
	n, err := strconv.ParseUint(word, 10, 64)
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%.20q is not a number from 0 up", word)
	}
	return n
}

func number[N ~int | ~int32 | ~int64 | ~uint8 | ~uint16](p *parser, low, high N) N {
	word := p.word()
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil || n < int64(low) || n > int64(high) {
		if p.err == nil {
			p.err = fmt.Errorf("%.20q is not a number from %d to %d", word, low, high)
		}
		return low
	}
	return N(n)
}
