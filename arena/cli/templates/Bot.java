// An agent for any game. Arena writes one JSON message a line, and each "move" needs a one-line answer.
// Standard output is for answers only: log to System.err.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Bot {
    /** Returns one of the actions. A move also has "observation", "history" and "time_left". */
    static int chooseAction(int[] actions, long seed) {
        return actions[new SplittableRandom(seed).nextInt(actions.length)];
    }

    public static void main(String[] arguments) throws IOException {
        // Slow set-up belongs here, before the first read.
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String message; (message = input.readLine()) != null; ) {
            switch (findValue(message, "type")) {
                case "start" -> System.err.println("playing in seat " + findValue(message, "seat"));
                case "move" -> {
                    long seed = Long.parseUnsignedLong(findValue(message, "seed"));
                    System.out.println(chooseAction(parseIntegers(findValue(message, "actions")), seed));
                }
                default -> { }
            }
        }
    }

    /** Returns the text of a number, a string or a flat list, without its quotes or brackets. */
    static String findValue(String message, String key) {
        Matcher matcher = Pattern.compile("\"" + key + "\": *(\\[[^]]*|\"[^\"]*|[^,}]*)").matcher(message);
        matcher.find();
        return matcher.group(1).replaceFirst("^[\\[\"]", "");
    }

    static int[] parseIntegers(String list) {
        String[] items = list.isBlank() ? new String[0] : list.split(",");
        int[] values = new int[items.length];
        for (int index = 0; index < items.length; index++) {
            values[index] = Integer.parseInt(items[index].strip());
        }
        return values;
    }
}
