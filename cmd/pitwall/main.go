// Pitwall is the resident tray, the monitor and the command line.
package main

import (
	"os"

	"github.com/pitwall-tray/pitwall/ui/cli"
)

func main() { os.Exit(cli.Main(nil)) }
