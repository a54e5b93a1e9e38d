// An agent for any game. Arena writes one JSON message a line, and each "move" needs a one-line answer.
// Standard output is for answers only: log to std::cerr.
#include <cstdint>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

// The rest of a message, from the value of `key` on.
std::string find_value(const std::string& message, const std::string& key) {
    auto key_end = message.find('"' + key + "\":") + key.size() + 3;
    return message.substr(message.find_first_not_of(' ', key_end));
}

// The value of a key that holds a flat list of integers, such as "actions" or "history".
std::vector<int> parse_integers(const std::string& message, const std::string& key) {
    std::istringstream stream(find_value(message, key));
    std::vector<int> values;
    char separator;
    for (int value; stream >> separator && separator != ']' && stream >> value;) values.push_back(value);
    return values;
}

// Return one of `actions`. A move also has "observation", "history" and "time_left".
int choose_action(const std::vector<int>& actions, std::uint64_t seed) {
    std::mt19937_64 generator(seed);
    return actions[generator() % actions.size()];
}

int main() {
    // Slow set-up belongs here, before the first read.
    for (std::string message; std::getline(std::cin, message);) {
        auto type = find_value(message, "type");
        if (type.starts_with("\"start\"")) {
            std::cerr << "playing in seat " << std::stoi(find_value(message, "seat")) << '\n';
        } else if (type.starts_with("\"move\"")) {
            auto seed = std::stoull(find_value(message, "seed"));
            std::cout << choose_action(parse_integers(message, "actions"), seed) << std::endl;  // It flushes.
        }
    }
}
