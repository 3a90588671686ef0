package config

import "time"

// Actions is the [actions] section.
type Actions struct {
	ArmFor Duration `toml:"arm_for" min:"1s" label:"Compact stays armed for"`
}

// Guards is the [guards] section.
type Guards struct{}

func defaultActions() Actions { return Actions{ArmFor: Duration{6 * time.Second}} }

func defaultGuards() Guards { return Guards{} }
