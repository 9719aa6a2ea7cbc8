#!/bin/sh
# Installs ask @VERSION@ into ~/.local/bin, or into the folder in ASK_INSTALL_DIR.
# The checksums are part of this script, so a download that was changed is never installed.
set -eu

fail() {
    echo "install.sh: $1" >&2
    exit 1
}

# Nothing runs before the last line, in case this script itself is downloaded only in part.
main() {
    case $(uname -s)-$(uname -m) in
        Linux-x86_64) platform=x86_64-linux expected=@x86_64-linux@ ;;
        Linux-aarch64 | Linux-arm64) platform=aarch64-linux expected=@aarch64-linux@ ;;
        Darwin-x86_64) platform=x86_64-macos expected=@x86_64-macos@ ;;
        Darwin-arm64) platform=aarch64-macos expected=@aarch64-macos@ ;;
        *) fail "there is no binary for $(uname -sm); build one with cargo install" ;;
    esac
    name="ask-@VERSION@-$platform"
    url="@URL@/$name.tar.gz"
    folder=${ASK_INSTALL_DIR:-$HOME/.local/bin}
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT

    if command -v curl >/dev/null; then
        curl -fsSL -o "$scratch/archive" "$url" || fail "cannot download $url"
    else
        wget -q -O "$scratch/archive" "$url" || fail "cannot download $url with curl or wget"
    fi
    if command -v sha256sum >/dev/null; then
        actual=$(sha256sum <"$scratch/archive")
    else
        actual=$(shasum -a 256 <"$scratch/archive")
    fi
    [ "${actual%% *}" = "$expected" ] || fail "the checksum of $url is wrong, so nothing was installed"

    tar -C "$scratch" -xzf "$scratch/archive" "$name/ask"
    # Renaming replaces the binary in one step, even while a script is using it.
    { mkdir -p "$folder" && cp "$scratch/$name/ask" "$folder/.ask.new" && mv -f "$folder/.ask.new" "$folder/ask" &&
        ln -sf ask "$folder/ask-askpass"; } ||
        fail "cannot write to $folder; set ASK_INSTALL_DIR to another folder"
    echo "Installed ask @VERSION@ as $folder/ask."
    case :$PATH: in
        *":$folder:"*) ;;
        *) echo "Add $folder to your PATH to use it." ;;
    esac
}

main
