//go:build !go1.28

package scantoken

import _ "unsafe" // For go:linkname.

// yield is runtime.Gosched, but wakes no idle thread, which would cost a read 1% to 2% of its speed.
// The runtime keeps this function for outside callers. Raise the build constraint, here and in
// yield_later.go, to each release of Go that is seen to have it.
//
//go:linkname yield runtime.goyield
func yield()
