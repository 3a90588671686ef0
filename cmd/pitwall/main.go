// Pitwall is the resident tray, the monitor and the command line.
package main

import (
	"os"

	"github.com/pitwall-tray/pitwall/ui/cli"
	"github.com/pitwall-tray/pitwall/ui/tray"
)

func main() { os.Exit(cli.Main(tray.Run)) }
