# shellcheck shell=bash
# Where each file goes, for install and dist. Both source this from the root of the clone.

detail() { sed -n "s/^$1 *= *\"\(.*\)\".*/\1/p" FyneApp.toml; }
name=$(detail Name) id=$(detail ID) version=$(detail Version)

# fill completes a template with the app's details, and with the command $2.
fill() {
  local text
  text=$(<"$1")
  shopt -u patsub_replacement 2>/dev/null || true # Bash 5.2 would expand an & in the command.
  text=${text//@NAME@/$name} text=${text//@ID@/$id} text=${text//@VERSION@/$version}
  printf '%s\n' "${text//@COMMAND@/${2:-}}"
}

# What goes under a prefix.
programs=(bin/pitwall bin/pitwall-window)
launcher=share/applications/$id.desktop
icons=("share/icons/hicolor/512x512/apps/$id.png" "share/icons/hicolor/scalable/apps/$id.svg")
completions=(share/bash-completion/completions/pitwall share/zsh/site-functions/_pitwall share/fish/vendor_completions.d/pitwall.fish)
docs=share/doc/pitwall
notices=THIRD-PARTY-NOTICES.txt

# put writes its input to the file $2 with the mode $1. A running program keeps its old file.
put() {
  mkdir -p "$(dirname "$2")"
  cat >"$2.new"
  chmod "$1" "$2.new"
  mv -f "$2.new" "$2"
}

lay_out_completions() {
  local shells=(bash zsh fish) i
  for i in 0 1 2; do bin/pitwall completion "${shells[i]}" | put 644 "$1/${completions[i]}"; done
}

# lay_out_licences puts Pitwall's licence, and the notices that `make notices` wrote, in the folder $1.
lay_out_licences() {
  put 644 "$1/LICENSE" <LICENSE
  put 644 "$1/$notices" <"bin/$notices"
}

# lay_out_linux fills the prefix $1, with a launcher that runs the program $2.
lay_out_linux() {
  local file quoted
  for file in "${programs[@]}"; do put 755 "$1/$file" <"$file"; done
  for file in "${icons[@]}"; do put 644 "$1/$file" <"assets/icon.${file##*.}"; done
  quoted=$(printf %s "$2" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  fill packaging/pitwall.desktop "\"$quoted\"" | put 644 "$1/$launcher"
  lay_out_completions "$1"
  lay_out_licences "$1/$docs"
}

# lay_out_bundle makes the macOS app $1. It is signed ad hoc, which notifications with buttons need.
lay_out_bundle() {
  local file size set=$1/Contents/Resources/icon.iconset
  for file in "${programs[@]}"; do put 755 "$1/Contents/MacOS/${file#bin/}" <"$file"; done
  fill packaging/Info.plist | put 644 "$1/Contents/Info.plist"
  lay_out_licences "$1/Contents/Resources"
  mkdir -p "$set"
  for size in 16 32 128 256 512; do
    sips -z "$size" "$size" assets/icon.png --out "$set/icon_${size}x$size.png" >/dev/null
  done
  iconutil -c icns "$set"
  rm -r "$set"
  codesign --force --sign - "$1/Contents/MacOS/pitwall-window"
  codesign --force --sign - --identifier "$id" "$1"
}
