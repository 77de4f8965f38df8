/* The ring's protocol for SPIN: attach, commit, lapping, sleep and wake, demotion and death.
 *
 * Each statement is one access to shared memory, in the order that the code's fences enforce. A
 * missing fence lets two accesses swap, so several of the BROKEN_ variants are such swaps. There are
 * no timeouts here: a lost wake, which the code would outlive, shows as a deadlock. */

#define SLOTS 2
#ifndef CONSUMERS
#define CONSUMERS 1
#endif
#ifndef BLOCKS
#define BLOCKS 6
#endif

byte stamp[SLOTS];
byte front[SLOTS], back[SLOTS];   /* the two halves of a block's bytes */
byte head, oldest;
bool ended;

bool holds[CONSUMERS], demoted[CONSUMERS], killed[CONSUMERS];
byte cursor[CONSUMERS];

byte futex;                       /* a count of wakes above the sleeper bit */
bool asleep[CONSUMERS];

inline wake() {
  if
  :: futex & 1 ->
#ifdef BROKEN_WAKES_NOT_COUNTED
     futex = 0;
#else
     futex++;
#endif
     atomic { for (place : 0 .. CONSUMERS - 1) { asleep[place] = false }; place = 0 }
  :: else
  fi
}

inline refresh() {
#ifdef BROKEN_MINIMUM_NOT_CAPPED
  free_until = BLOCKS;
#else
  free_until = sequence;
#endif
  for (place : 0 .. CONSUMERS - 1) {
    if
    :: holds[place] ->
       atomic { free_until = (cursor[place] < free_until -> cursor[place] : free_until) }
    :: else
    fi
  }
  place = 0
}

active proctype producer() {
  byte sequence, free_until, place;
  do
  :: sequence < BLOCKS ->
     do
     :: sequence >= SLOTS && sequence - SLOTS + 1 > free_until ->
        refresh();
        for (place : 0 .. CONSUMERS - 1) {
          if
          :: atomic { holds[place] && killed[place] -> holds[place] = false }
          :: atomic { holds[place] && cursor[place] + SLOTS <= sequence ->
                      holds[place] = false; demoted[place] = true }
          :: true
          fi
        }
        place = 0
     :: else -> break
     od;
#ifdef BROKEN_OLDEST_ANNOUNCED_LATE
     front[sequence % SLOTS] = sequence + 1;
#endif
     oldest = (sequence >= SLOTS -> sequence - SLOTS + 1 : 0);
     front[sequence % SLOTS] = sequence + 1;
#ifdef BROKEN_STAMP_BEFORE_BYTES
     stamp[sequence % SLOTS] = sequence + 1;
#endif
     back[sequence % SLOTS] = sequence + 1;
     stamp[sequence % SLOTS] = sequence + 1;
     sequence++;
     head = sequence;
     wake()
  :: else -> break
  od;
  ended = true;
  wake()
}

#define has_block (stamp[position % SLOTS] > position)

inline sleep() {
  atomic { futex = futex | 1; seen = futex };
  if
#ifndef BROKEN_NO_LOOK_BEFORE_SLEEP
  :: has_block || ended
#endif
  :: else ->
     atomic { asleep[me] = (futex == seen) };
     !asleep[me]
  fi;
  seen = 0
}

inline read_block() {
  atomic { whole = (front[position % SLOTS] == position + 1) };
  atomic { whole = whole && back[position % SLOTS] == position + 1 };
  if
#ifdef BROKEN_DEMOTION_NOT_CHECKED
  :: holder && position >= protected_from -> intact = true
#else
  :: holds[me] && position >= protected_from -> intact = true
#endif
  :: else -> intact = (position >= oldest)
  fi;
  atomic {
    assert(whole || !intact);     /* never silently torn */
    if :: intact -> received++ :: else -> missed++ fi;
    position++;
    whole = false;
    intact = false
  }
}

proctype consumer(byte me; bool holder; bool from_start) {
  byte first, position, protected_from, received, missed, seen;
  bool whole, intact;

  position = (from_start -> 0 : head);
  cursor[me] = position;
  holds[me] = holder;
#ifdef BROKEN_HEAD_NOT_READ_AGAIN
  protected_from = position;
#else
  protected_from = head;
#endif
  atomic { position = (from_start -> 0 : protected_from); first = position };

  do
  :: cursor[me] = position;
     if
     :: has_block ->
        if
        :: oldest > position ->
           atomic { missed = missed + oldest - position; position = oldest }
        :: else -> read_block()
        fi
     :: else ->
        if
        :: ended -> if :: has_block :: else -> break fi
        :: else -> sleep()
        fi
     fi
  :: holder -> killed[me] = true; goto gone
  od;

  assert(first + received + missed == BLOCKS);                    /* the ledger */
  assert(!holder || from_start || demoted[me] || missed == 0);    /* a holder loses nothing */
  holds[me] = false;
gone:
  skip
}

init {
  bool holder, from_start;
  atomic {
    if :: holder = true :: holder = false fi;
    if :: from_start = true :: from_start = false fi;
    run consumer(0, holder, from_start);
#if CONSUMERS > 1
    run consumer(1, false, false)
#endif
  }
}
