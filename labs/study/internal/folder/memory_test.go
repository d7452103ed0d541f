package folder

import (
	"runtime"
	"testing"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/record"
	"github.com/fruitninjas/fruitninjas/game/replay"
	"github.com/fruitninjas/fruitninjas/labs/study/internal/design"
)

func TestAStoredRoundsFilesLeaveMemory(t *testing.T) {
	const people, mostBytesEach = 10, 20 << 10 // the tables of this match are several times that
	match := record.Match{Recording: &must(replay.Open("../../../../game/replay/testdata/v1/arcade-fair.replay")).Recording}
	f := must(OpenLecture(t.TempDir(), must(design.Parse("s.toml", "s", "version = 1\ncondition = [{name = 'a'}, {name = 'b'}]")), false))
	defer f.Close()
	for range people {
		must(f.Enrol())
	}
	groups := must(f.Call(f.IDs(), false))

	before := liveHeap()
	for _, g := range groups {
		match.Result.Players = []game.PlayerResult{{Name: g.Members[0]}} // or it is a stand-in, who gets no row
		if err := f.Store(g.Render(0, match, nil)); err != nil {
			t.Fatal(err)
		}
	}
	if each := (liveHeap() - before) / people; each > mostBytesEach {
		t.Errorf("each stored round keeps %d bytes", each)
	}
	runtime.KeepAlive(match)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
