//go:build go1.28

package scantoken

import "runtime"

func yield() { runtime.Gosched() }
