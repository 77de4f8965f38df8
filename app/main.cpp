#include "app/cli/dispatch.hpp"

int main(int argc, char** argv) { return static_cast<int>(ringside::cli::dispatch(argc, argv)); }
