package wire

import "testing"

// FuzzAccept checks that the study takes every answer that the screen has taken.
func FuzzAccept(f *testing.F) {
	for form := range FormReaction + 1 {
		for _, answer := range []string{"", "3", " 4.5 ", "-0", "１２", "1,5", "Yes"} {
			f.Add(uint8(form), answer)
		}
	}
	f.Fuzz(func(t *testing.T, form uint8, answer string) {
		prompt := Prompt{Form: Form(form), Options: []string{"Yes", "No"}, Min: -5, Max: 1000}
		stored, err := prompt.Accept(answer)
		if err != nil {
			return
		}
		if again, err := prompt.Accept(stored); err != nil || again != stored {
			t.Errorf("%q is stored as %q, which gives %q, %v", answer, stored, again, err)
		}
	})
}
