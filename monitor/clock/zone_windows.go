package clock

import (
	"fmt"
	"time"
	_ "time/tzdata" // Windows has no zone files.

	"github.com/thlib/go-timezone-local/tzlocal"
	"golang.org/x/sys/windows/registry"
)

// zoneMark is Windows' own name for the local time zone.
func zoneMark() string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Control\TimeZoneInformation`, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	name, _, _ := key.GetStringValue("TimeZoneKeyName")
	return name
}

func loadZone() (*time.Location, error) {
	mark := zoneMark()
	name, known := tzlocal.WinTZtoIANA[mark]
	if !known {
		return nil, fmt.Errorf("unknown time zone %q", mark)
	}
	return time.LoadLocation(name)
}
