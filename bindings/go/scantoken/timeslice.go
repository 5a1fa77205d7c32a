package scantoken

import "time"

// timeSlice is how long a goroutine has been making C calls without a break.
type timeSlice struct{ start time.Time }

// renewInTime ends the slice before the runtime does, at 10 ms. Finding the goroutine in a C call,
// the runtime would take its processor away, and then wake every 20 µs to look for more.
func (s *timeSlice) renewInTime() {
	if time.Since(s.start) > 4*time.Millisecond {
		yield()
		s.start = time.Now()
	}
}
