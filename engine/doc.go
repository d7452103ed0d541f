// Package engine is a small tick engine in the manner of Dragonfly. It knows
// nothing of any one game.
//
// Dragonfly's managers are plain values here, so one process can run many
// games: a [Loop] is the GameManager, a [World] the WorldManager, and a
// [Canvas] the DisplayManager's screen. The engine reads no clock and starts
// no goroutine. Its caller hands it the time, which may be real or virtual.
//
// All geometry is in fixed point, so a game gives the same result on every
// machine.
package engine
