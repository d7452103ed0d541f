package ui

import (
	"cmp"
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/internal/redial"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/view/split"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// PlayOptions vary the play loop. The zero value is an ordinary game.
type PlayOptions struct {
	// Client says how to join. Its name defaults to the one in the settings.
	Client client.Config
	// Redial, if set, connects to the same server again. The player then gets
	// their seat back after a lost connection, if that server keeps it.
	Redial func(context.Context) (*netmgr.Conn, error)
	// Once leaves at game over, instead of offering a rematch.
	Once bool
	// Blind hides the techniques, the lagometer, the ghosts, tuning and the reasons for misses.
	Blind    bool
	HidePing bool
	// Hint, if set, is a few words for the bottom right corner.
	Hint string
	// OnFrame, if set, is told of each frame as it is drawn.
	OnFrame func(Frame)

	// direct, if set, is called before each frame. It may watch or tune the
	// client. It returns a caption to show, and whether to leave.
	direct func(now time.Duration, c *client.Client) (caption string, leave bool)
	addBot *botAdder // nil where the player may not
	// practice is nil outside a lesson.
	practice *Practice

	// room is nil unless it runs in this process. Only then can a match be paused,
	// be watched again, or set a best.
	room *host.Room
	// own is the room, if the player is the only person in it. Only then can they see it side by side.
	own   *host.Room
	split bool // start that way
}

// A Frame says how much of a match the player could see.
type Frame struct {
	Playing  bool // the countdown is over, the match is not, and the player is not out
	TooSmall bool // the window shows no field
	Help     bool // the list of keys covers part of it
}

// Play joins the room at the far end of conn and plays in real time, until the
// player quits or the connection ends. It closes conn.
//
// It returns the latest match's result even with an error, or nil if no match
// began. The result is not Finished if the player left early.
func (s *Session) Play(ctx context.Context, conn *netmgr.Conn, options PlayOptions) (*game.Result, error) {
	options.Client.Name = cmp.Or(options.Client.Name, s.Settings.Name)
	options.Client.Rejoin = options.Redial != nil
	options.Client.Explain = !options.Blind
	ctx, stopDialling := context.WithCancel(ctx)
	defer stopDialling()
	p := &play{
		session: s, options: options, clock: host.Now,
		client: client.New(0, conn, options.Client), dialer: redial.Dialer{Dial: options.Redial}, view: view.New(0),
	}
	defer redial.HangUp(p.client)
	if options.room != nil {
		p.clock = options.room.Clock
		defer p.resume()
	}
	p.start = p.clock()
	if options.practice != nil {
		p.ghosts = options.practice.Ghosts
		p.client.ShowGhosts(p.ghosts)
	}
	p.setSplit(options.split)
	err := p.run(ctx)
	result, ok := p.client.Result()
	if !ok {
		return nil, err
	}
	if !p.recorded {
		p.record(result)
	}
	return &result, err
}

type play struct {
	session *Session
	options PlayOptions
	clock   func() time.Duration
	start   time.Duration
	client  *client.Client
	dialer  redial.Dialer
	view    *view.View
	split   *split.View    // nil unless it is on
	canvas  *engine.Canvas // of the latest frame
	overlay overlay
	pointer pointer
	quit    quitKey
	pause   pauseState
	began   matchStart
	best    target // for the top row and game over

	help, lagometer, ghosts bool
	notice                  string
	noticeEnds              time.Duration
	recorded                bool // the latest match is in the session's results
	leaving                 bool
	wantsReplay             bool
}

func (p *play) now() time.Duration { return p.clock() - p.start }

// run sleeps until there is input, a message or a deadline. It then draws at
// once, without waiting for a tick, unless it has only just drawn.
func (p *play) run(ctx context.Context) error {
	gap, events := cmp.Or(p.session.FrameGap, defaultFrameGap), p.session.Terminal.Events()
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for nextFrame := time.Duration(0); ; {
		if err := p.waitWhilePaused(ctx, gap, events); err != nil {
			return err
		}
		now := p.now()
		p.update(now)
		p.dialer.Update(ctx, now, p.client)
		wake := min(p.client.Deadline(), nextFrame)
		if now >= nextFrame {
			p.draw(now)
			wake, nextFrame = p.client.Deadline(), max(nextFrame+gap, now)
		}
		if p.leaving || p.quit.due(now) {
			return nil
		} else if p.client.Phase() == client.Closed {
			return p.client.Err()
		}

		// Input has no effect before the next tick or frame. If the alarm is set for
		// one of those, input waits for it, which spares a busy host many wake-ups.
		input := events
		if wake <= nextFrame {
			input = nil
		}
		alarm.Reset(wake - p.now())
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-alarm.C:
		case <-p.client.Wake():
		case msg, open := <-input:
			if !open {
				return term.ErrClosed
			}
			p.handle(msg)
		}
		if !p.handleWaiting(events) {
			return term.ErrClosed
		}
		if p.wantsReplay {
			p.wantsReplay = false
			if err := p.watchReplay(ctx); err != nil {
				return err
			}
		}
	}
}

// handleWaiting handles the events that have come, and reports whether more can.
func (p *play) handleWaiting(events <-chan tea.Msg) bool {
	for n := max(len(events), 1); n > 0 && !p.leaving && !p.wantsReplay; n-- {
		select {
		case msg, open := <-events:
			if !open {
				return false
			}
			p.handle(msg)
		default:
		}
	}
	return true
}

func (p *play) update(now time.Duration) {
	p.client.Update(now)
	p.updateTarget()
	if adder := p.options.addBot; adder != nil && len(adder.refusals) > 0 {
		p.say("No bot can join: " + (<-adder.refusals).Error())
	}
	// The result decides, since the server may close in the same breath as it ends the match.
	switch phase := p.client.Phase(); {
	case phase == client.Playing:
		p.recorded = false
	case !p.recorded:
		if result, ok := p.client.Result(); ok && (phase == client.Over || result.Finished) {
			p.record(result)
			p.recorded = true
			if p.options.Once {
				p.leaving = true
			}
		}
	}
}

func (p *play) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		pos := p.canvas.PointAt(msg.X, msg.Y)
		if p.split != nil {
			pos = p.split.PointAt(msg.X, msg.Y)
		}
		if p.pointer.move(p.now(), pos) || p.paused() { // a move during a pause is no stroke
			p.client.Sheathe()
		}
		p.client.Point(pos)
	case tea.KeyMsg:
		if key := keyName(msg); p.options.practice != nil && p.options.practice.endsOn(key) {
			p.leaving = true
		} else {
			p.press(key)
		}
	case tea.WindowSizeMsg:
		p.canvas = p.session.Terminal.Frame() // so that the next mouse report is scaled to it
		p.canvas.View = game.Field()
	}
}

// direct lets the director, if there is one, take its turn. It returns the caption.
func (p *play) direct(now time.Duration) string {
	if p.options.direct == nil {
		return ""
	}
	caption, leave := p.options.direct(now, p.client)
	p.leaving = p.leaving || leave
	return caption
}

func (p *play) draw(now time.Duration) {
	options := view.Options{Hint: cmp.Or(p.options.Hint, "? keys"), HidePing: p.options.HidePing, HideTechniques: p.options.Blind}
	options.Caption = p.direct(now)
	if p.best.counts && p.best.known {
		options.Best = p.best.score
	}
	if p.options.practice != nil {
		options.Caption, options.Hint = p.options.practice.Caption, "Enter go on"
	}
	if p.session.SSHRoundTrip != nil {
		options.SSH = max(p.session.SSHRoundTrip(), 1)
	}
	if p.lagometer {
		options.Lagometer = new(p.client.Lagometer())
	}
	effects, scene := p.client.Effects(), p.client.Scene(now)
	switch {
	case scene.Reconnecting > 0:
		options.Caption = "" // the card says it
	case scene.Stalled:
		options.Caption = "Waiting for the server, which has gone quiet"
	case now < p.noticeEnds:
		options.Caption = p.notice
	case options.Caption == "" && scene.Phase == client.Countdown && scene.You != game.Nobody:
		_, options.Caption = scene.Rules.Mode.Describe()
	}
	p.canvas = p.session.Terminal.Frame()
	if !p.drawSplit(now, scene, effects, options) {
		p.view.Draw(p.canvas, now, scene, effects, options)
	}
	if view.Fits(p.canvas) {
		p.card(scene).draw(p.canvas)
	}
	if p.options.OnFrame != nil {
		p.options.OnFrame(Frame{Playing: scene.Phase == client.Playing && !scene.Out(scene.You), TooSmall: !view.Fits(p.canvas), Help: p.help})
	}
	p.session.Terminal.Show()
}
