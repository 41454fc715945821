import pytest

from prufer import OptionError
from prufer.names.linter import Field, check
from prufer.names.rules import RULES
from prufer.names.spelling import Name

CLASSES = {
    "java": "class A { %s }",
    "c": "struct A { %s };",
    "cpp": "class A { %s };",
    "csharp": "class A { %s }",
    "go": "package p\ntype A struct { %s }",
    "rust": "struct A { %s }",
    "typescript": "class A { %s }",
}


def found(members, language="java", **options):
    findings = check(CLASSES[language] % members, language, **options)
    return [(finding.rule, finding.suggestion) for finding in findings]


@pytest.mark.parametrize(
    ("members", "rule", "suggestion"),
    [
        ("int createMp4;", 1, "createdMp4"),
        ("double computeTotal;", 1, "computedTotal"),
        ("Image loadImage;", 1, "loadedImage"),
        ("String sendMessage;", 1, "sentMessage"),
        ("Object deleteUser;", 1, "deletedUser"),
        ("String getUserName;", 1, None),
        ("String isValid;", 1, None),
        ("int userIsActive;", 1, None),
        ("int recycle;", 2, "recycledCount"),
        ("List<Item> remove;", 2, "itemsToRemove"),
        ("Thing validate;", 2, None),
        ("List<Item> interesting;", 3, "interestingItems"),
        ("TreeNode selected;", 3, "selectedNode"),
        ("long skipped;", 3, "skippedCount"),
        ("int enabled;", 3, None),
        ("long elapsed;", 3, None),
        ("byte[] encoded;", 3, None),
        ("int validate;", 2, None),
        ("boolean onlyIfAbsent;", 4, None),
        ("boolean keepHidden;", 4, "shouldKeepHidden"),
        ("boolean deleted;", 4, "isDeleted"),
        ("boolean recycle;", 4, "shouldRecycle"),
        ("boolean interesting;", 4, "isInteresting"),
        ("Boolean cacheEnabled;", 4, "isCacheEnabled"),
        ("AtomicBoolean running;", 4, "isRunning"),
        ("boolean useCache;", 4, "shouldUseCache"),
        ("boolean showDetails;", 4, "shouldShowDetails"),
        ("boolean needUpdate;", 4, "needsUpdate"),
        ("boolean inProgress;", 4, "isInProgress"),
        ("boolean island;", 4, None),
        ("boolean readOnly;", 4, "isReadOnly"),
        ("boolean fixedSize;", 4, None),
        ("boolean sortedList;", 4, None),
        ("boolean loggedIn;", 4, None),
        ("boolean closedByPeer;", 4, None),
        ("boolean enabledFlag;", 4, None),
    ],
)
def test_findings(members, rule, suggestion):
    assert found(members) == [(rule, suggestion)]


@pytest.mark.parametrize(
    ("language", "members"),
    [
        ("java", "JButton deleteButton, continueBox; int readTimeout, bytesToRead, updateCount;"),
        ("java", "int count, size, index, start, left; Node next, previous, current, parent;"),
        ("java", "String encoding, name; Filter filter; Transform transform; int createdMp4;"),
        ("java", "Runnable recycle; Supplier<Video> createMp4; Predicate<Item> interesting;"),
        ("java", "static final boolean verbose = true; int CREATE_TABLE; long serialVersionUID;"),
        ("java", "boolean isDeleted, wasSeen, shouldRun, hasNext, canWrite, allowsNull, exists;"),
        ("java", "boolean fileExists, needsUpdate, supportsBatching, mIsOpen, areEqual, matches;"),
        ("java", "boolean sawInternalSubset, seenImport, foundMatch, gotData, reachedEnd, hitEOF;"),
        ("java", "boolean mWroteHeader, alreadySentReply, userChoseFile, loadedAllFonts;"),
        ("java", "int _$, $; Commit mergeBase; List<String> includePatterns; File executable;"),
        (
            "cpp",
            "void (*create)(int); std::function<void()> recycle; static constexpr bool ok = 1;",
        ),
        ("java", "JButton sendMessage; byte[] readBuffer; long loadTime; String mergeMessage;"),
        ("java", "File saveFile; int buildNumber;"),
        ("java", "long readMessages, createRevision; Map<K, V> initProperties; String make;"),
        ("c", "int is_valid, use_cache, do_check; unsigned has_data : 1;"),
        ("csharp", "const bool Verbose = true; static readonly int Recycle; Action Delete;"),
        ("go", "Delete func(); done chan int; addNewTarget uintptr; removePacks IDSet"),
        ("rust", "inner: T, create: Box<dyn Fn()>"),
        ("typescript", "disabled = false; save = () => 1; override deleted = true; visible: any"),
    ],
)
def test_good_names_and_exceptions(language, members):
    assert found(members, language) == []


@pytest.mark.parametrize(
    ("language", "members", "suggestion"),
    [
        ("java", "boolean mDeleted;", "mIsDeleted"),
        ("java", "boolean deleted; int max_size;", "is_deleted"),
        ("cpp", "bool m_deleted; int m_maxSize;", "m_isDeleted"),
        ("cpp", "bool m_deleted; int m_max_size;", "m_is_deleted"),
        ("cpp", "std::atomic<bool> deleted_;", "is_deleted_"),
        ("cpp", "bool use_cache_;", "should_use_cache_"),
        ("cpp", "bool bDeleted;", "bIsDeleted"),
        ("c", "unsigned deleted : 1;", "is_deleted"),
        ("c", "int initialized;", "is_initialized"),
        ("cpp", "int enabled_;", "is_enabled_"),
        ("c", "int create_mp4;", "created_mp4"),
        ("csharp", "bool _deleted;", "_isDeleted"),
        ("go", "Deleted bool", "IsDeleted"),
        ("go", "Recycle int", "RecycledCount"),
        ("rust", "interesting: Vec<u8>", "interesting_items"),
        ("rust", "pvrtc_supported: bool", "is_pvrtc_supported"),
        ("typescript", "#deleted = false", "#isDeleted"),
    ],
)
def test_suggestions_keep_case_style_and_prefix(language, members, suggestion):
    assert [better for _, better in found(members, language)] == [suggestion]


@pytest.mark.parametrize(
    "declared", ["size_t", "std::size_t", "ssize_t", "long", "uint64_t", "gsize", "Count"]
)
@pytest.mark.parametrize("name", ["retained", "enabled"])
def test_only_a_type_that_stands_in_for_a_boolean_is_taken_for_a_flag(declared, name):
    (finding,) = check(f"typedef size_t Count; struct A {{ {declared} {name}; }};", "cpp")
    assert (finding.rule, finding.suggestion) == (3, None)


def test_a_wide_bit_field_is_no_flag():
    assert found("unsigned enabled : 12;", "c") == [(3, None)]
    assert found("unsigned char enabled;", "c") == [(3, "is_enabled")]


def test_each_rule_is_one_object():
    name = Name(Field("recycle", "int", "integer"))
    assert [number for number, rule in RULES.items() if rule.test(name)] == [2]
    assert (RULES[2].number, RULES[2].suggest(name)) == (2, "recycledCount")


def test_a_suggestion_is_never_a_name_that_the_class_has():
    assert found("boolean deleted, isDeleted;") == [(4, "wasDeleted")]
    assert found("boolean deleted, wasDeleted; boolean isDeleted() {}") == [(4, None)]
    assert found("bool valid; bool isValid() const;", "cpp") == [(4, None)]
    assert found("Valid bool }\nfunc (a A) IsValid() bool {", "go") == [(4, None)]
    assert found("boolean deleted; class B { boolean isDeleted; }") == [(4, "isDeleted")]


def test_a_finding_says_why():
    (finding,) = check("class A { int createMp4; }", "java")
    assert "the verb 'create'" in str(finding)
    assert str(finding).endswith("try 'createdMp4'")


@pytest.mark.parametrize(
    ("rest", "rules"),
    [
        ("// prufer: ignore", []),
        ("/* stored name; prufer: ignore[4] */", [2]),
        ("// prufer: ignore[2, 4]", []),
        ("\n// prufer: ignore", [2, 4]),
        ('String s = "prufer: ignore";', [2, 4]),
    ],
)
def test_a_comment_silences_its_line(rest, rules):
    assert [rule for rule, _ in found(f"int recycle; boolean deleted; {rest}\n")] == rules


def test_select():
    assert found("int recycle; boolean deleted;", select=[2]) == [(2, "recycledCount")]
    with pytest.raises(OptionError, match="1 to 4"):
        found("", select=[5])
