package price

import "strings"

// Own gives a copy that is fit to keep: the strings of a record hold on to its whole line.
func (c Class) Own() Class {
	c.Model = strings.Clone(c.Model)
	c.Region = strings.Clone(c.Region)
	return c
}
