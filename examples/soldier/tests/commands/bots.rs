use serde_json::{Value, json};

use crate::levels::{Level, assert_findings, distance, point};
use crate::shell::Shell;

const STAND: &str = "[[bots]]\nbehaviour = 'stand'\n";
const SPIRAL: &str = "[[bots]]\nbehaviour = 'spiral'\nspacing = 4\nseconds = 6\n";

fn holed() -> Level {
    Level::fence(5.0).floor_without(0.0, [7.0, 3.0], [8.0, 4.0])
}

/// A yard with a gap in the wall at x = 12, from z = 5 to 7.
fn gated() -> Level {
    let sides = [([0.0, 0.0], [12.0, 0.0]), ([0.0, 12.0], [12.0, 12.0]), ([0.0, 0.0], [0.0, 12.0])];
    let sides = sides.into_iter().chain([([12.0, 0.0], [12.0, 5.0]), ([12.0, 7.0], [12.0, 12.0])]);
    sides.fold(Level::default().panel([0.0; 3], [12.0, 0.0, 12.0]), |level, (a, b)| {
        level.panel([a[0], 0.0, a[1]], [b[0], 5.0, b[1]])
    })
}

#[test]
fn closed_levels_give_no_finding_whatever_their_roofs_and_walls() {
    let shell = Shell::new();
    let slab = Level::default().block([-1.0, -1.0, -1.0], [9.0, 0.0, 9.0]);
    let thick_walls =
        [[-1.0, -1.0, 9.0, 0.0], [-1.0, 8.0, 9.0, 9.0], [-1.0, 0.0, 0.0, 8.0], [8.0, 0.0, 9.0, 8.0]]
            .iter()
            .fold(slab, |level, wall| level.block([wall[0], 0.0, wall[1]], [wall[2], 4.0, wall[3]]));
    let shed_by_the_wall = Level::yard().block([4.0, 0.0, 0.0], [8.0, 4.5, 4.0]);
    let shed_in_the_corner = Level::yard().block([0.0; 3], [3.0, 4.5, 3.0]);
    let on_wider_ground = Level::fence(5.0).panel([-2.0, 0.0, -2.0], [14.0, 0.0, 14.0]);
    let room = Level::default().block([0.0; 3], [8.0, 3.0, 8.0]);
    for level in [room, thick_walls, shed_by_the_wall, shed_in_the_corner, on_wider_ground] {
        let report = level.playtest(&shell, 0, "", "");
        assert!(report["findings"] == json!([]) && report["coverage"].as_f64() > Some(0.9), "{report}");
    }
}

#[test]
fn the_town_passes_its_plan_with_every_behaviour_and_goal() {
    let shell = Shell::new();
    shell.write("town.toml", include_str!("../../levels/town.toml"));
    assert_eq!(shell.json(0, "playtest --plan town.toml")["findings"], json!([]));
    let paths = std::fs::read_to_string(shell.path("playtest-report/paths.csv")).unwrap();
    for bot in ["spiral", "jump", "random", "explore", "patrol", "seeker"] {
        assert!(paths.contains(&format!("\n{bot}-")), "no {bot} has moved");
    }
}

#[test]
fn all_who_fall_through_a_hole_are_one_finding_whose_recording_shows_a_fall() {
    let shell = Shell::new();
    let report = holed().playtest(&shell, 1, "", "");
    assert_findings(&shell, &report, &[("hole", [7.5, 0.0, 3.5])]);
    let finding = &report["findings"][0];
    assert!(finding["count"].as_u64() > Some(1));
    let moves = shell.cat("out/findings/001-hole.aarec --type moved");
    assert!(distance(point(&moves[0]["value"]["pos"]), point(&finding["start"])) < 0.1);
    assert!(point(&moves.last().unwrap()["value"]["pos"])[1] < -2.0);
    assert_eq!(shell.json(0, "info out/findings/001-hole.aarec")["tags"][0]["tick"], finding["tick"]);

    let read = |name: &str| std::fs::read_to_string(shell.path("out").join(name)).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&read("findings.json")).unwrap(), report);
    let [x, y, z] = point(&finding["position"]);
    assert!(read("findings.csv").contains(&format!("\nhole,{x:?},{y:?},{z:?},")));
    assert!(
        read("index.html").contains("href=\"#finding-1\"") && shell.path("out/findings/map-1.png").exists()
    );
    Level::yard().playtest(&shell, 0, STAND, "");
    assert!(!shell.path("out/findings/001-hole.aarec").exists());
}

#[test]
fn two_holes_that_share_a_corner_are_two_findings() {
    let pieces = [
        [0.0, 0.0, 12.0, 3.0],
        [0.0, 9.0, 12.0, 12.0],
        [0.0, 3.0, 3.0, 6.0],
        [6.0, 3.0, 12.0, 6.0],
        [0.0, 6.0, 6.0, 9.0],
        [9.0, 6.0, 12.0, 9.0],
    ];
    let level = pieces.iter().fold(Level::fence(5.0), |level, piece| {
        level.panel([piece[0], 0.0, piece[1]], [piece[2], 0.0, piece[3]])
    });
    let shell = Shell::new();
    assert_findings(
        &shell,
        &level.playtest(&shell, 1, "", ""),
        &[("hole", [4.5, 0.0, 4.5]), ("hole", [7.5, 0.0, 7.5])],
    );
}

#[test]
fn two_holes_with_five_centimetres_between_them_are_two_findings() {
    let shell = Shell::new();
    for left in [4.0, 4.1, 4.2] {
        let strip = Level::fence(5.0).panel([left + 1.0, 0.0, 5.0], [left + 1.05, 0.0, 6.0]);
        let report = strip.floor_without(0.0, [left, 5.0], [left + 2.05, 6.0]).playtest(&shell, 1, STAND, "");
        let middles: Vec<f32> =
            report["findings"].as_array().unwrap().iter().map(|it| point(&it["position"])[0]).collect();
        assert!(
            matches!(middles[..], [a, b] if (a - left - 0.5).abs() < 0.1 && (b - left - 1.55).abs() < 0.1),
            "{report:#}"
        );
    }
}

#[test]
fn a_stray_triangle_changes_no_finding_wherever_it_lies_and_a_far_room_is_played() {
    let shell = Shell::new();
    let clean = holed().playtest(&shell, 1, STAND, "");
    assert!(clean["parts"].is_null());
    for ([x, y, z], size) in [
        ([7.0, -2000.0, 3.0], 2.0),
        ([3000.0, 0.0, 3000.0], 30.0),
        ([0.0, 900.0, 0.0], 40.0),
        ([22.0, 0.0, 5.0], 1.0),
    ] {
        let stray = format!("v {x} {y} {z}\nv {x} {y} {}\nv {} {y} {z}\nf -3 -2 -1\n", z + size, x + size);
        let report = Level(holed().0 + &stray).playtest(&shell, 1, STAND, "");
        assert_findings(&shell, &report, &[("hole", [7.5, 0.0, 3.5])]);
        assert_eq!((&report["area"], report["parts"].is_null()), (&clean["area"], size == 1.0), "{report:#}");
    }
    let far_room = holed()
        .walls([500.0, 0.0, 500.0], [510.0, 5.0, 510.0])
        .panel([500.0, 0.0, 500.0], [508.0, 0.0, 510.0]);
    let report = far_room.playtest(&shell, 1, STAND, "");
    assert_findings(&shell, &report, &[("hole", [7.5, 0.0, 3.5]), ("hole", [509.0, 0.0, 505.0])]);
}

#[test]
fn report_merges_the_shards_of_one_playtest_into_what_the_whole_gives() {
    let shell = Shell::new();
    let whole = holed().playtest(&shell, 1, "batch = 4", "");
    let whole_map = std::fs::read(shell.path("out/findings/map-1.png")).unwrap();
    let shard = |flags: &str| {
        shell.command(&format!("playtest --set level=level.obj --plan plan.toml {flags}")).output().unwrap()
    };
    shard("--shard 1/2 --out one");
    shard("--shard 2/2 --out two");
    assert_eq!(shell.json(1, "report two one/findings.json -o out"), whole);
    assert_eq!(std::fs::read(shell.path("out/findings/map-1.png")).unwrap(), whole_map);
    let address = shell.address_of(&shell.commands_in("out/index.html")[0]);
    assert!(address.ends_with(&format!("&tick={}", whole["findings"][0]["tick"])), "{address}");

    shell.refuses("report one -o half", &["shard 2/2"]);
    shard("--shard 2/2 --out two --seed 4");
    shell.refuses("report one two -o mixed", &["another run", "seed"]);
    shell.write("level.obj", Level::yard().0);
    shard("--shard 2/2 --out two");
    shell.refuses("report one two -o mixed", &["another run", "level"]);
}

#[test]
fn a_level_may_have_whatever_obj_allows_beside_its_faces() {
    let shell = Shell::new();
    let extras =
        "cstype bspline\ndeg 1\ncurv 0 1 1 2\nparm u 0 0 1 1\nend\nbevel off\nusemap off\nshadow_obj a.obj\n";
    let floor_first =
        format!("f 1 2 \\\n 3 4\nv 0 0 0 1\nv 0 0 12\nv 12 0 12 0.5 0.5 0.5\nv 12 0 0\n{extras}");
    let report = Level(floor_first + &Level::fence(5.0).0).playtest(&shell, 0, STAND, "");
    assert_eq!(report["area"], Level::yard().playtest(&shell, 0, STAND, "")["area"]);
}

#[test]
fn a_crack_of_six_centimetres_is_a_seam() {
    let shell = Shell::new();
    let report =
        Level::fence(5.0).floor_without(0.0, [6.0, 2.0], [6.06, 10.0]).playtest(&shell, 1, STAND, "");
    assert_findings(&shell, &report, &[("seam", [6.0, 0.0, 6.0])]);
}

#[test]
fn bots_start_on_every_floor_and_a_hole_in_any_is_found() {
    let shell = Shell::new();
    let storeys = |level: Level| {
        level.floor_without(3.0, [2.0, 8.0], [4.0, 10.0]).panel([0.0, 6.0, 0.0], [12.0, 6.0, 12.0])
    };
    let level = storeys(Level::fence(6.0).floor_without(0.0, [7.0, 3.0], [8.0, 4.0]));
    let report = level.playtest(&shell, 1, STAND, "");
    assert_findings(&shell, &report, &[("hole", [3.0, 3.0, 9.0]), ("hole", [7.5, 0.0, 3.5])]);
    // The finding says how to mark it as meant. That does not excuse a fall out of the level.
    let description = report["findings"][0]["description"].as_str().unwrap();
    assert!(description.contains(" m through it onto another"), "{description}");
    let marked = description.split_once("[[drop]] with ").unwrap().1.replace(" and ", "\n");
    let plan = format!("{STAND}[[drop]]\n{marked}\n[[drop]]\nmin = [6, -1, 2]\nmax = [9, 1, 5]");
    let report = level.playtest(&shell, 1, &plan, "");
    assert_findings(&shell, &report, &[("hole", [7.5, 0.0, 3.5])]);
    assert!(
        (report["area"].as_f64().unwrap() - 283.0).abs() < 8.0
            && shell.path("out/findings/map-2.png").exists()
    );
}

#[test]
fn marking_one_drop_as_meant_leaves_its_close_neighbour_a_finding() {
    let shell = Shell::new();
    let ground = Level::fence(6.0).panel([0.0; 3], [12.0, 0.0, 12.0]);
    let level = ground.floor_without(3.0, [5.0, 5.0], [7.1, 6.0]).panel([6.0, 3.0, 5.0], [6.1, 3.0, 6.0]);
    let both = level.playtest(&shell, 1, STAND, "");
    for (meant, other) in [(0, 1), (1, 0)] {
        let description = both["findings"][meant]["description"].as_str().unwrap();
        let marked = description.split_once("[[drop]] with ").unwrap().1.replace(" and ", "\n");
        let left = &level.playtest(&shell, 1, &format!("{STAND}[[drop]]\n{marked}"), "")["findings"];
        assert_eq!(
            (left.as_array().unwrap().len(), &left[0]["position"]),
            (1, &both["findings"][other]["position"])
        );
    }
}

#[test]
fn an_opening_with_a_ramp_up_through_it_is_a_stairwell_and_no_hole() {
    let shell = Shell::new();
    let storeys =
        Level::fence(6.0).panel([0.0; 3], [12.0, 0.0, 12.0]).floor_without(3.0, [2.0, 8.0], [9.0, 10.0]);
    assert_findings(&shell, &storeys.playtest(&shell, 1, STAND, ""), &[("hole", [5.5, 3.0, 9.0])]);
    Level(storeys.0 + "v 2 0 8\nv 2 0 10\nv 9 3 10\nv 9 3 8\nf -4 -3 -2 -1\n").playtest(&shell, 0, STAND, "");
}

#[test]
fn a_gap_in_a_wall_is_found_unless_it_is_an_exit() {
    let shell = Shell::new();
    assert_findings(&shell, &gated().playtest(&shell, 1, SPIRAL, ""), &[("out_of_bounds", [12.0, 0.0, 6.0])]);
    gated().playtest(&shell, 0, &format!("{SPIRAL}[[exit]]\nmin = [11.5, 0, 5]\nmax = [13, 2, 7]"), "");
}

#[test]
fn a_sill_that_can_be_jumped_is_a_way_out() {
    let (shell, sill) = (Shell::new(), |height| gated().panel([12.0, 0.0, 5.0], [12.0, height, 7.0]));
    assert_findings(
        &shell,
        &sill(0.7).playtest(&shell, 1, STAND, ""),
        &[("out_of_bounds", [12.0, 0.0, 6.0])],
    );
    sill(1.6).playtest(&shell, 0, "", "");
}

#[test]
fn a_bot_that_gets_out_by_jumping_is_reported_with_its_start_and_where_the_surface_ended() {
    // The wall is too high for the survey to suspect, but not from the top of a crate near it.
    let (shell, level) = (
        Shell::new(),
        Level::fence(1.5).panel([0.0; 3], [12.0, 0.0, 12.0]).block([1.2, 0.0, 0.0], [3.0, 0.9, 12.0]),
    );
    let plan = "[[area]]\nmin = [-2, -2, 4]\nmax = [9, 4, 8]\n[[bots]]\nbehaviour = 'jump'\ncount = 1\njumps = [{ heading = 180, run_up = 0.05, seconds = 0.1 }]";
    let report = level.playtest(&shell, 1, plan, "");
    let start = point(&report["findings"][0]["start"]);
    assert!(start[0] > 1.2);
    assert_findings(&shell, &report, &[("out_of_bounds", [0.0, 0.0, start[2]])]);
}

#[test]
fn holes_that_take_most_of_a_floor_or_cut_it_into_pieces_are_found() {
    let shell = Shell::new();
    let room = Level::fence(4.0).panel([0.0, 4.0, 0.0], [12.0, 4.0, 12.0]).floor_without(
        0.0,
        [4.0, 0.0],
        [12.0, 12.0],
    );
    assert_findings(&shell, &room.playtest(&shell, 1, STAND, ""), &[("hole", [8.0, 0.0, 6.0])]);
    let corridor =
        Level::default().walls([0.0; 3], [14.0, 3.0, 1.2]).panel([0.0, 3.0, 0.0], [14.0, 3.0, 1.2]);
    let floors = [[0.0, 6.0], [7.0, 9.0], [10.0, 11.5], [12.5, 14.0]];
    let corridor =
        floors.iter().fold(corridor, |level, [from, to]| level.panel([*from, 0.0, 0.0], [*to, 0.0, 1.2]));
    assert_findings(
        &shell,
        &corridor.playtest(&shell, 1, STAND, ""),
        &[6.5, 9.5, 12.0].map(|x| ("hole", [x, 0.0, 0.6])),
    );
}

#[test]
fn the_plans_boxes_bound_both_the_survey_and_the_bots() {
    let (shell, area) = (Shell::new(), "[[area]]\nmin = [0, 0, 0]\nmax = [6, 3, 12]\n");
    let report = holed().playtest(&shell, 0, &format!("{area}{STAND}"), "");
    assert!((report["area"].as_f64().unwrap() - 72.0).abs() < 4.0);
    let report = holed().playtest(&shell, 1, &format!("{area}{SPIRAL}"), "");
    let is_at_side = |finding: &Value| {
        finding["kind"] == "out_of_bounds" && (point(&finding["position"])[0] - 6.0).abs() < 0.5
    };
    assert!(report["findings"].as_array().unwrap().iter().all(is_at_side), "{report}");
}

#[test]
fn a_pit_too_deep_to_jump_out_of_holds_a_bot_stuck() {
    let pit = |depth: f32| {
        let (low, high) = ([5.5, -depth, 5.5], [6.7, 0.0, 6.7]);
        Level::fence(5.0)
            .floor_without(0.0, [5.5; 2], [6.7; 2])
            .walls(low, high)
            .panel(low, [6.7, -depth, 6.7])
    };
    let shell = Shell::new();
    assert_findings(&shell, &pit(2.0).playtest(&shell, 1, "", ""), &[("stuck", [6.1, -1.5, 6.1])]);
    pit(0.7).playtest(&shell, 0, "", "");
}

#[test]
fn a_goal_is_unreachable_only_if_no_bot_gets_there() {
    let (shell, level) = (Shell::new(), Level::yard().block([7.0, 0.0, 7.0], [10.0, 1.6, 10.0]));
    let plan =
        format!("start = [1, 0, 1]\n{STAND}[[goal]]\nname = '<b>flag'\nat = [9, 1.6, 9]\nseconds = 100");
    assert_findings(&shell, &level.playtest(&shell, 1, &plan, ""), &[("unreachable", [9.0, 1.6, 9.0])]);
    assert!(!std::fs::read_to_string(shell.path("out/index.html")).unwrap().contains("<b>flag"));
    level.clone().block([5.5, 0.0, 7.5], [7.0, 0.8, 9.0]).playtest(&shell, 0, &plan, "");
    level.playtest(&shell, 0, &plan, "--set jump_height=2");
}

#[test]
fn an_explorer_covers_more_of_a_maze_than_random_play_in_the_same_time() {
    let maze = (1..6u8).map(f32::from).fold(Level::yard(), |level, wall| {
        let start = 2.0 * (wall % 2.0);
        level.panel([2.0 * wall, 0.0, start], [2.0 * wall, 5.0, start + 10.0])
    });
    let coverage = |behaviour: &str| {
        let plan = format!("[[bots]]\nbehaviour = '{behaviour}'\ncount = 1\nseconds = 200");
        maze.playtest(&Shell::new(), 0, &plan, "")["coverage"].as_f64().unwrap()
    };
    let (explored, random) = (coverage("explore"), coverage("random"));
    assert!(explored > random + 0.1, "{explored} against {random}");
}

#[test]
fn threads_batches_and_shards_change_no_result_and_the_seed_does() {
    let shell = Shell::new();
    let level = gated().block([3.0, 0.0, 10.5], [5.0, 0.9, 12.0]);
    let plan = format!(
        "{SPIRAL}[[bots]]\nbehaviour = 'random'\ncount = 6\n[[bots]]\nbehaviour = 'explore'\ncount = 2\nseconds = 20"
    );
    let run = |plan: &str, flags| {
        (level.playtest(&shell, 1, plan, flags), std::fs::read(shell.path("out/paths.csv")).unwrap())
    };
    let whole = run(&plan, "--jobs 1");
    assert!(whole == run(&plan, "--jobs 3") && whole == run(&format!("batch = 1\n{plan}"), ""));
    assert_ne!(whole.1, run(&plan, "--seed 1").1);
    let shards =
        [level.playtest(&shell, 1, &plan, "--shard 1/2"), level.playtest(&shell, 0, &plan, "--shard 2/2")];
    assert_eq!(shards[0]["findings"][0]["position"], whole.0["findings"][0]["position"]);
    assert_eq!(
        shards.iter().map(|shard| shard["bots"].as_u64()).sum::<Option<u64>>(),
        whole.0["bots"].as_u64()
    );
}

#[test]
fn a_malformed_plan_or_level_names_the_line() {
    let shell = Shell::new();
    for (plan, said) in [
        ("cell = 0", "from 0.001"),
        ("cell = nan", "from 0.001"),
        ("cel = 1", "unknown field"),
        ("start = [1, 2]", "[x, y, z]"),
        ("batch = 0", "nonzero"),
        ("area = [{ min = [1, 0, 0], max = [0, 1, 1] }]", "swap"),
        ("[[bots]]\nbehaviour = 'spirl'", "\"spiral\""),
        ("[[bots]]\nbehaviour = 'stand'\nturns = 3", "turns"),
        ("[[bots]]\nbehaviour = 'stand'\ncount = 9999999999", "several seeds"),
        ("[[bots]", ""),
    ] {
        shell.write("plan.toml", format!("# A plan\nseed = 1\n{plan}"));
        shell.refuses("playtest --plan plan.toml", &["plan.toml", "line 3", said]);
    }
    for (line, said) in [
        ("f 1 2 9", "none of the 3"),
        ("f 0 1 2", "from 1"),
        ("f 1 2", "three corners"),
        ("v 1 x 2", "\"x\""),
        ("v 1 nan 2", "nan"),
        ("v 1 2", "three numbers"),
        ("curv 0 1", "polygons"),
        ("surf 0 1 0 1 1 2 3 1", "free-form"),
    ] {
        shell.write("level.obj", format!("v 0 0 0\r\nv 9 0 0\r\nv 0 0 9\r\n{line}\r\nf 1 2 3"));
        shell.refuses("playtest --set level=level.obj", &["level.obj", "line 4", said]);
    }
    for (plan, said) in [
        ("cell = 0.001", "16 million"),
        ("start = [0, 40, 0]", "no floor within"),
        ("[[area]]\nmin = [90, 0, 0]\nmax = [99, 9, 9]", "no floor"),
    ] {
        shell.write("plan.toml", plan);
        shell.refuses("playtest --plan plan.toml", &[said]);
    }
    shell.write("index.html", "mine");
    shell.refuses("playtest --out .", &["choose a new folder"]);
    assert_eq!(std::fs::read(shell.path("index.html")).unwrap(), b"mine");
}
