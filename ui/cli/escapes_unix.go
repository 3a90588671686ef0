//go:build !windows

package cli

import "os"

// enableEscapes has nothing to do, since a terminal here always obeys escape sequences.
func enableEscapes(*os.File) {}
