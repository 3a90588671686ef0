package words

import (
	"os"
	"sync"
	"time"
)

const (
	zoneFile    = "/etc/localtime"
	zoneRecheck = time.Minute
)

var zone struct {
	sync.Mutex
	location *time.Location
	rules    string
	checked  time.Time
}

// Now is the wall-clock time in the machine's present time zone. Go reads the zone once, and its
// monotonic clock stands still during sleep; neither suits a program that runs for weeks.
func Now() time.Time {
	now := time.Now().Round(0)
	zone.Lock()
	defer zone.Unlock()
	switch _, fixed := os.LookupEnv("TZ"); {
	case zone.location == nil:
		zone.location, zone.checked = time.Local, now
	case !fixed && now.Sub(zone.checked).Abs() > zoneRecheck:
		zone.checked = now
		if rules, err := os.ReadFile(zoneFile); err == nil && string(rules) != zone.rules {
			if location, err := time.LoadLocationFromTZData("Local", rules); err == nil {
				zone.location, zone.rules = location, string(rules)
			}
		}
	}
	return now.In(zone.location)
}
