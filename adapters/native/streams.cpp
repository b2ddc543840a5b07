// Redirects the C++ standard streams to C's stdin and stdout, which host.c has replaced.
#include <cstdio>
#include <iostream>

namespace {

struct StdioBuffer : std::streambuf {
    int underflow() override { return std::ungetc(std::getchar(), stdin); }
    int uflow() override { return last_character = std::getchar(); }
    int pbackfail(int character) override { return std::ungetc(character == EOF ? last_character : character, stdin); }
    int overflow(int character) override { return std::putchar(character); }
    std::streamsize xsputn(const char *text, std::streamsize length) override {
        return static_cast<std::streamsize>(std::fwrite(text, 1, static_cast<std::size_t>(length), stdout));
    }

    int last_character = EOF;
};

// Writes UTF-8 whatever the locale, and reads ASCII.
struct WideStdioBuffer : std::wstreambuf {
    int_type underflow() override { return std::ungetc(std::getchar(), stdin); }
    int_type uflow() override { return std::getchar(); }
    int_type overflow(int_type character) override {
        const int trailing_count = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
        const int prefix = trailing_count ? 0xff80 >> trailing_count & 0xff : 0;
        std::putchar(prefix | character >> 6 * trailing_count);
        for (int index = trailing_count - 1; index >= 0; index--) std::putchar(0x80 | (character >> 6 * index & 0x3f));
        return character;
    }
};

struct Redirection {
    Redirection() {
        auto *buffer = new StdioBuffer;
        std::cin.rdbuf(buffer);
        std::cout.rdbuf(buffer);
        std::cerr.rdbuf(buffer);
        auto *wide_buffer = new WideStdioBuffer;
        std::wcin.rdbuf(wide_buffer);
        std::wcout.rdbuf(wide_buffer);
    }

    std::ios_base::Init stream_initializer;
};

__attribute__((init_priority(102))) Redirection redirection;

} // namespace

// The library's implementation would restore its own stream buffers.
bool std::ios_base::sync_with_stdio(bool) { return true; }
