#pragma once

#include "cli/command.hpp"

// Written from the table of commands, so that none can fall behind the program. The first command needs no word.
namespace ibl::cli {

std::string man_page(const std::vector<Command>& commands, const std::vector<Option>& common);
std::string bash_completion(const std::vector<Command>& commands, const std::vector<Option>& common);
std::string zsh_completion(const std::vector<Command>& commands, const std::vector<Option>& common);

}  // namespace ibl::cli
