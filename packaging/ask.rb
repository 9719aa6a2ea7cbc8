class Ask < Formula
  desc "Questions for shell scripts that are safe in CI, and resume after a failure"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license "MIT"

  on_macos do
    on_arm do
      url "@URL@/ask-@VERSION@-aarch64-macos.tar.gz"
      sha256 "@aarch64-macos@"
    end
    on_intel do
      url "@URL@/ask-@VERSION@-x86_64-macos.tar.gz"
      sha256 "@x86_64-macos@"
    end
  end

  on_linux do
    on_arm do
      url "@URL@/ask-@VERSION@-aarch64-linux.tar.gz"
      sha256 "@aarch64-linux@"
    end
    on_intel do
      url "@URL@/ask-@VERSION@-x86_64-linux.tar.gz"
      sha256 "@x86_64-linux@"
    end
  end

  def install
    bin.install "ask"
    bin.install_symlink "ask" => "ask-askpass"
    man1.install Dir["man/*.1"]
    bash_completion.install "completions/ask.bash" => "ask"
    zsh_completion.install "completions/_ask"
    fish_completion.install "completions/ask.fish"
  end

  test do
    assert_equal "v1\n", shell_output("#{bin}/ask input Tag? --default v1 --headless")
  end
end
