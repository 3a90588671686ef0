package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const machinesSection = "machines"

// CheckMachineName refuses a name that could not label a machine, or that ssh could take for an option.
func CheckMachineName(name string) error {
	if fits, _ := regexp.MatchString(`^[A-Za-z0-9][A-Za-z0-9._@-]{1,62}$`, name); !fits {
		return fmt.Errorf("%q cannot name a machine: use 2 to 63 letters, digits, dots, dashes, underscores or @", name)
	}
	if strings.EqualFold(name, state.LocalMachine) {
		return fmt.Errorf("%q stands for this machine, so choose another name", name)
	}
	return nil
}

func (c *Config) checkMachines() (key string, err error) {
	for name, command := range c.Machines {
		args, err := command.Args()
		if err == nil && len(args) == 0 {
			err = errors.New(`needs the command that reaches it, such as "ssh box"`)
		}
		if CheckMachineName(name) != nil {
			err = errors.New(`needs a name of 2 to 63 letters, digits, dots, dashes, underscores or @, other than "local"`)
		}
		if err != nil {
			return machinesSection + "." + name, err
		}
	}
	return "", nil
}

// SetMachine adds a machine to config.toml, or changes what reaches it.
func SetMachine(paths Paths, name string, prefix []string) error {
	assignment, err := toml.Marshal(map[string]Command{"prefix": CommandOf(prefix...)})
	if err != nil {
		return err
	}
	_, literal, _ := strings.Cut(strings.TrimSpace(string(assignment)), " = ")
	if strings.ContainsAny(name, ".@") {
		name = strconv.Quote(name)
	}
	return edit(paths, func(d document) string { return d.assign(machinesSection, name, literal) })
}

// RemoveMachine takes a machine out of config.toml.
func RemoveMachine(paths Paths, name string) error {
	return edit(paths, func(d document) string { return d.remove(machinesSection + "." + name) })
}
