package dbloadgen.changes;

import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.StableHash;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compact collection of primary keys with constant-time access by index, removal and membership test. */
final class KeyPool {
    private final List<Column> columns;
    private final boolean singleIntegerKey;
    private final boolean keepsNewestLast;

    /** The key values for a single-integer key, and otherwise the key hashes. */
    private final LongArrayList keyIds = new LongArrayList();

    private final List<byte[]> packedKeys = new ArrayList<>();

    /** Built on the first membership test, which Sequence keys never need. */
    private @Nullable LongOpenHashSet keyIdSet;

    /** The entries before this index have been removed. */
    private int firstIndex;

    /**
     * @param keepsNewestLast whether a removal must keep the newest keys at the end; otherwise it keeps the oldest at
     *     the start
     */
    KeyPool(List<Column> columns, boolean keepsNewestLast) {
        this.keepsNewestLast = keepsNewestLast;
        this.columns = columns;
        this.singleIntegerKey = isSingleIntegerKey(columns);
    }

    /** Estimates the heap bytes per key, for keys whose values take {@code keyWidth} bytes. */
    static int estimateBytesPerKey(List<Column> columns, int keyWidth) {
        return isSingleIntegerKey(columns) ? 40 : 64 + keyWidth;
    }

    private static boolean isSingleIntegerKey(List<Column> columns) {
        return columns.size() == 1 && columns.getFirst().type().getFamily() == GenericType.Family.INTEGER;
    }

    int getSize() {
        return keyIds.size() - firstIndex;
    }

    boolean containsKey(Object[] key) {
        return ensureHashSet().contains(computeKeyId(key));
    }

    LongOpenHashSet ensureHashSet() {
        if (keyIdSet == null) {
            keyIdSet = new LongOpenHashSet(keyIds.subList(firstIndex, keyIds.size()));
        }
        return keyIdSet;
    }

    /** {@code key} must not already be in the pool. */
    void addKey(Object[] key) {
        long keyId = computeKeyId(key);
        keyIds.add(keyId);
        if (keyIdSet != null) {
            keyIdSet.add(keyId);
        }
        if (!singleIntegerKey) {
            packedKeys.add(PackedKey.encodeKey(key));
        }
    }

    Object[] getKey(int index) {
        return singleIntegerKey
                ? new Object[] {keyIds.getLong(firstIndex + index)}
                : PackedKey.decodeKey(packedKeys.get(firstIndex + index), columns);
    }

    /**
     * Removes the key at {@code index}, and moves the first key there if {@code keepsNewestLast}, or otherwise the
     * last.
     */
    void removeAt(int index) {
        int replacementIndex = keepsNewestLast ? firstIndex : keyIds.size() - 1;
        long keyId = keyIds.set(firstIndex + index, keyIds.getLong(replacementIndex));
        if (keyIdSet != null) {
            keyIdSet.remove(keyId);
        }
        if (!singleIntegerKey) {
            packedKeys.set(firstIndex + index, packedKeys.get(replacementIndex));
        }
        if (!keepsNewestLast) {
            removeRange(replacementIndex, replacementIndex + 1);
        } else if (++firstIndex > getSize() / 8) {
            removeRange(0, firstIndex);
            firstIndex = 0;
        }
    }

    /** Removes {@code key} if it is present. It searches from the end, where new keys are. */
    void removeRecentKey(Object[] key) {
        int index = keyIds.lastIndexOf(computeKeyId(key)) - firstIndex;
        if (index >= 0) {
            removeAt(index);
        }
    }

    Object[] removeLastKey() {
        Object[] key = getKey(getSize() - 1);
        if (keyIdSet != null) {
            keyIdSet.remove(computeKeyId(key));
        }
        removeRange(keyIds.size() - 1, keyIds.size());
        return key;
    }

    private void removeRange(int fromIndex, int toIndex) {
        keyIds.removeElements(fromIndex, toIndex);
        if (!singleIntegerKey) {
            packedKeys.subList(fromIndex, toIndex).clear();
        }
    }

    void clearKeys() {
        firstIndex = 0;
        keyIds.clear();
        packedKeys.clear();
        keyIdSet = null;
    }

    private long computeKeyId(Object[] key) {
        return singleIntegerKey ? (Long) key[0] : StableHash.hashKey(key);
    }
}
