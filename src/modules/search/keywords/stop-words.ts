/** English words that carry a question and not its subject. They are indexed, but searched only when nothing else is asked. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any anyone are as at be because been before being between both but by can could
   did didnt do does doesnt doing dont during each ever for from had has have having he her here hers him his how i if in
   into is isnt it its just me more most my no nor not of off on once only or other our out over own same she should so some
   such than that the their them then there these they this those through to too under until up us very was we were what
   when where which while who whom whose why will with would you your`.split(/\s+/),
);
