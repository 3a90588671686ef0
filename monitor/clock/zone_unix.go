//go:build unix

package clock

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// zoneFile holds the rules of the local time zone. It is empty where TZ names a zone, which stays.
func zoneFile() string {
	name, set := os.LookupEnv("TZ")
	name = strings.TrimPrefix(name, ":")
	switch {
	case !set:
		return "/etc/localtime"
	case filepath.IsAbs(name):
		return name
	default:
		return ""
	}
}

// zoneMark changes when the zone does, and is cheap enough to ask for at every look at the clock.
func zoneMark() string {
	info, err := os.Stat(zoneFile())
	if err != nil {
		return ""
	}
	var inode uint64
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		inode = stat.Ino
	}
	return fmt.Sprint(inode, info.Size(), info.ModTime().UnixNano())
}

func loadZone() (*time.Location, error) {
	rules, err := os.ReadFile(zoneFile())
	if err != nil {
		return nil, err
	}
	return time.LoadLocationFromTZData("Local", rules)
}
