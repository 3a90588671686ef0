// Package clock tells the time and cuts days, in the zone that the machine is in now.
package clock

import (
	"sync"
	"time"
)

// zone is the time zone as it was last loaded, and what told it apart from others.
var zone struct {
	sync.Mutex
	location *time.Location
	mark     string
}

// Now is the wall-clock time in the machine's present time zone. Go reads the zone once, and its
// monotonic clock stands still during sleep; neither suits a program that runs for weeks.
func Now() time.Time {
	mark := zoneMark()
	zone.Lock()
	defer zone.Unlock()
	if zone.location == nil {
		zone.location = time.Local
		zone.mark = mark
		_ = zone.location.String() // This makes Go read the zone now, while the mark is its own.
	}
	if mark != zone.mark {
		if location, err := loadZone(); err == nil {
			zone.location = location
			zone.mark = mark
		}
	}
	return time.Now().Round(0).In(zone.location)
}
