package netmgr

import (
	"testing"
	"time"
)

func FuzzTraceGob(f *testing.F) {
	trace, err := NewTrace("wifi", []TracePoint{{RoundTrip: time.Millisecond}, {At: time.Second, Loss: certain}})
	if err != nil {
		f.Fatal(err)
	}
	data, err := trace.From(time.Minute).GobEncode()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var trace Trace
		if trace.GobDecode(data) != nil {
			return
		}
		if err := trace.At(time.Hour).Check(); err != nil {
			t.Error(err)
		}
	})
}
