package grade

import (
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/grade/internal/intake"
)

// The clocks of New York go back on 1 November 2026.
const dueRubric = `due = 2026-10-31
time_zone = "America/New_York"
late_penalty = 10%
max_late_penalty = "50%"
points = {latency = 0, sword = 0, fruit = 0}
by_hand = {write-up = 0, documentation = 0}
`

// dated is a result from a system that says when the work came.
func dated(t *testing.T, name string, ping float64, when string) Result {
	t.Helper()
	at, err := time.Parse(time.DateTime, when)
	if err != nil {
		t.Fatal(err)
	}
	r := pupil(name, "", ping)
	r.identify(intake.Submission{System: intake.Blackboard, ID: "id-" + name, HandedIn: at})
	return r
}

func TestEachDayThatHasBegunCosts(t *testing.T) {
	in := newInstructor(t)
	in.rubric = dueRubric + "[extensions]\nID-F = 2026-11-03T12:00:00Z\nnobody = 2026-11-09"
	in.mark(dated(t, "a", 20, "2026-10-31 23:59:59"), dated(t, "b", 20, "2026-11-01 00:00:00"), dated(t, "c", 20, "2026-11-01 23:59:00"),
		dated(t, "d", 20, "2026-12-01 00:00:00"), dated(t, "e", 1, "2026-11-02 00:00:00"), dated(t, "f", 20, "2026-11-03 07:01:00"))
	for range 2 { // the second time, all is read from the folder
		in.expect("submission|days_late|late_penalty|total", "a|0|0|20", "b|1|2|18", "c|1|2|18", "d|31|10|10", "e|2|4|0", "f|1|2|18")
		in.contains(in.notices, `"nobody" names nobody`, "b (id-b) loses 2", "taken to be in America/New_York: 6")
		in.contains(in.read("feedback/f.txt"), "Total: 18 / 20", "Due: 2026-11-03 07:00 -05:00, with your extension", "Late penalty: 2 points")
		book, err := NewBook(in.dir, nil)
		if err == nil {
			_, err = book.Save()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	in.rubric = newInstructor(t).rubric
	in.mark()
	in.contains(in.notices, "no total has a late penalty now")
}

func TestAPenaltyIsNeverGuessed(t *testing.T) {
	in := newInstructor(t)
	in.rubric, in.roster = dueRubric, "Student,ID,Section,Lab (8)\nAda,1,S,\nBo,2,S,\nCy,3,S,\n"
	bo := pupil("bo", "2", 20)
	bo.Late = true
	in.mark(pupil("ada", "1", 20), bo, pupil("git", "", 20))
	in.expect("submission|total|status", "Cy||nothing handed in", "ada|20|ready",
		"bo||late, but Canvas does not say by how much, so type handed_in or days_late",
		"git||it is not known when this was handed in, so type handed_in or days_late")
	in.contains(in.notices, "what to type): bo (2); git\n", "Canvas's own due date")

	for _, c := range [][3]string{
		{"handed_in", "11/2/2026 9:00", ""}, {"handed_in", "2026-11-02 9:00", "16"}, {"days_late", "0,5", ""}, {"days_late", "3", "14"},
		{"late_penalty", "-1", ""}, {"late_penalty", "1,5", "18.5"},
	} {
		in.edit([3]string{"bo", c[0], c[1]})
		in.mark()
		in.expect("submission|total", "Cy|", "ada|20", "bo|"+c[2], "git|")
	}
	in.contains(in.read("canvas.csv"), "Bo,2,S,18.5\n")

	in.rubric += `undated = "on_time"`
	cy := pupil("cy", "3", 20)
	cy.Late = true
	in.mark(cy)
	in.expect("submission|total", "Cy|", "ada|20", "bo|18.5", "git|20")
}

func TestAnExtensionForNamesakesGoesToNeither(t *testing.T) {
	in := newInstructor(t)
	in.rubric = dueRubric + "extensions = {Lee = 2026-11-09}"
	first, second := dated(t, "lee", 20, "2026-11-02 09:00:00"), dated(t, "lee-2", 20, "2026-10-02 09:00:00")
	first.sharedName, second.sharedName = "lee", "lee"
	in.mark(first, second)
	in.expect("submission|total|status", "lee-2|20|ready", `lee||the extension for "Lee" fits several students`)
}

func TestHandMarkedColumnsOfAnyName(t *testing.T) {
	in := newInstructor(t)
	in.rubric = "points = {latency = 0, sword = 0, fruit = 0}\n" + `by_hand = {"Ping, question 1" = 2.5, Write_Up = 0, documentation = 0, "démo" = 4}`
	in.mark(pupil("ada", "1", 10))
	in.edit([3]string{"1", "Ping, question 1 (2.5)", "1,5"}, [3]string{"1", "démo (4)", "4"})
	in.mark()
	in.contains(in.read("feedback/ada.txt"), "Total: 15.5 / 26.5", "Ping, question 1, 1.5 out of 2.5")
}

func TestOnlyACanvasIDIsACanvasID(t *testing.T) {
	for _, s := range []intake.Submission{
		{System: intake.Canvas, ID: "41"}, {System: intake.Canvas, ID: "anon_Ab3xZ"},
		{System: intake.Moodle, ID: "42"}, {System: intake.Blackboard, ID: "43"}, {System: intake.Brightspace, ID: "44"},
	} {
		var r Result
		r.identify(s)
		if rec := r.record(); rec.CanvasID != either(s.ID == "41", "41", "") || rec.CanvasID+rec.StudentID != s.ID {
			t.Errorf("%s %s gave %+v", s.System, s.ID, rec)
		}
	}
}

func TestWhatASpreadsheetRewroteIsReadOrNamed(t *testing.T) {
	in := newInstructor(t)
	in.rubric, in.roster = dueRubric, "Student,ID,Section,Lab (8)\nAda,1,S,\nBo,2,S,\n"
	in.mark(pupil("ada", "1", 20))
	in.edit([3]string{"ada", "handed_in", "11/2/2026 9:00"}, [3]string{"Bo", "canvas_id", "2.0"}, [3]string{"Bo", "total", "0"})
	in.mark()
	in.expect("submission|canvas_id|total", "Bo|2|0", "ada|1|")
	in.contains(in.notices, `ada (1): handed_in cannot be read: "11/2/2026 9:00"`, "2026-10-31 23:59 -04:00")
}
