package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// Command is a program and its arguments on one line, quoted as for a POSIX shell. No shell runs it.
type Command string

// UnmarshalTOML takes the line, or a list of the program and its arguments.
func (c *Command) UnmarshalTOML(value []byte) error {
	var held struct{ Value any }
	if err := toml.Unmarshal(append([]byte("Value = "), value...), &held); err != nil {
		return err
	}
	if line, isLine := held.Value.(string); isLine {
		*c = Command(line)
		return nil
	}
	wrongType := errors.New(`a command is a line of text, or a list such as ["program", "argument"]`)
	items, isList := held.Value.([]any)
	if !isList {
		return wrongType
	}
	args := make([]string, len(items))
	for i, item := range items {
		var isText bool
		if args[i], isText = item.(string); !isText {
			return wrongType
		}
	}
	*c = CommandOf(args...)
	return nil
}

// CommandOf undoes Args.
func CommandOf(args ...string) Command {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i], _ = syntax.Quote(strings.ReplaceAll(arg, "\x00", ""), syntax.LangBash) // Only a zero byte cannot be quoted.
	}
	return Command(strings.Join(quoted, " "))
}

// Args gives the program and its arguments, with ~ and variables filled in. It is empty for no command.
func (c Command) Args() ([]string, error) {
	args, err := shell.Fields(string(c), os.Getenv)
	if err != nil {
		return nil, fmt.Errorf("must be one program and its arguments, since no shell runs it; put pipes and the like in a script (%w)", err)
	}
	return args, nil
}

// check holds the ways out of this machine to their forms. Its errors never quote the topic, which is a secret.
func (a Alerts) check() (key string, err error) {
	if _, err := a.Command.Args(); err != nil {
		return "alerts.command", err
	}
	if a.NtfyURL == "" {
		return "", nil
	}
	address, err := url.Parse(a.NtfyURL)
	isWeb := err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Host != ""
	if !isWeb || strings.Trim(address.Path, "/") == "" {
		return "alerts.ntfy_url", errors.New("must be the whole address of a topic, such as https://ntfy.sh/my-secret-topic")
	}
	return "", nil
}
