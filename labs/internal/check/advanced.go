package check

// Interpolate returns the checks of the interpolate lab.
func Interpolate(*Dice) []Check { return nil }

// Reconcile returns the checks of the reconcile lab.
func Reconcile(*Dice) []Check { return nil }

// Rewind returns the checks of the rewind lab.
func Rewind(*Dice) []Check { return nil }

// TimeDelay returns the checks of the time-delay lab.
func TimeDelay(*Dice) []Check { return nil }

// Dejitter returns the checks of the dejitter lab.
func Dejitter(*Dice) []Check { return nil }
