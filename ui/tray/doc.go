// Package tray is the resident program: it runs the monitor, serves it on the socket, draws the
// icon and the menu, and starts the window.
//
// On GNOME and Plasma no row comes or goes while the menu is open. Other Linux panels tell only of an open submenu,
// so there the rows hold still for that long. Countdowns, the cost and the RAM in the menu can be up to a minute old.
package tray
