//go:build !core_only

package check

// furtherLabs returns the labs that are not in the core track.
func furtherLabs() []Lab {
	return []Lab{
		interpolateLab(),
		reconcileLab(),
		rewindLab(),
		timeDelayLab(),
		dejitterLab(),
		protocolLab(),
		acksLab(),
		channelLab(),
		clockLab(),
		contestLab(),
	}
}
