//! The frame around the parts, against a server on this machine.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use tempfile::TempDir;

use super::{files::checksum, *};

const CONTENT: &str = "42";

const WITH_DATA: Part = Part {
    name: "with-data",
    about: "",
    files: &["set/"],
    run: |context, findings| {
        let ours = fs_err::read_to_string(context.file("answer")?)?.parse()?;
        let check = Check::published("<the answer>", ours, 42.0, Tolerance::Exact);
        findings.check("with-data-answer", "", "", [check]);
        Ok(())
    },
};

const WITHOUT_DATA: Part = Part {
    name: "without-data",
    about: "",
    files: &[],
    run: |_, findings| {
        findings.check(
            "without-data-one",
            "",
            "",
            [Check::target("one", 1.0, 1.0, Tolerance::Exact)],
        );
        Ok(())
    },
};

/// A scratch folder, and the one public file.
struct Scene {
    folder: TempDir,
    download: Download,
    requests: Arc<AtomicUsize>,
}

impl Scene {
    /// With a server that gives these answers, one for each connection, and then refuses.
    fn new(answers: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/answer", listener.local_addr().unwrap());
        let requests = Arc::new(AtomicUsize::new(0));
        let (answers, count) =
            (answers.iter().map(|it| it.to_string()).collect_vec(), requests.clone());
        thread::spawn(move || {
            for (answer, stream) in answers.iter().zip(listener.incoming()) {
                count.fetch_add(1, Ordering::SeqCst);
                respond(stream.unwrap(), answer);
            }
        });
        let download =
            Download { path: "set/answer".into(), url, sha256: checksum(CONTENT.as_bytes()) };
        Self { folder: TempDir::new().unwrap(), download, requests }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs_err::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, parts: &[&Part]) -> (Status, String) {
        self.run_with(parts, &Shelf::cache(self.path("data"), None))
    }

    fn run_with(&self, parts: &[&Part], shelf: &Shelf) -> (Status, String) {
        let downloads = std::slice::from_ref(&self.download);
        let report = reproduce(parts, downloads, shelf, &self.path("out"), &live::Flags::default());
        let report = report.unwrap();
        (report.status(), report.to_text().split_whitespace().join(" "))
    }

    /// The part that needs the file is named, with the cause and the remedy, and the other runs.
    #[track_caller]
    fn assert_lacks_data(&self, cause: &str) {
        let (status, text) = self.run(&[&WITH_DATA, &WITHOUT_DATA]);
        assert_eq!(status, Status::BadInput);
        for words in ["`with-data` did not run", cause, "give --data DIR", "1 met"] {
            assert!(text.contains(words), "`{words}` is not in: {text}");
        }
        assert!(self.read("out/csv/summary-missing-files.csv").contains(&self.download.url));
        assert!(!self.path("data").exists());
    }
}

fn respond(mut stream: TcpStream, answer: &str) {
    BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
    stream.write_all(answer.as_bytes()).unwrap();
}

fn answer(status: &str, length: usize, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
}

fn intact() -> String {
    answer("200 OK", CONTENT.len(), CONTENT)
}

#[test]
fn a_file_is_downloaded_once_and_again_if_it_is_damaged() {
    let scene = Scene::new(&[&intact(), &intact()]);
    let requests_after_a_run = || {
        assert_eq!(scene.run(&[&WITH_DATA]).0, Status::NoNewMiss);
        scene.requests.load(Ordering::SeqCst)
    };
    assert_eq!([requests_after_a_run(), requests_after_a_run()], [1, 1]);
    fs_err::write(scene.path("data/set/answer"), "4").unwrap();
    assert_eq!(requests_after_a_run(), 2);
    assert!(scene.read("out/report.html").contains("&lt;the answer&gt;"));
    assert!(
        scene.read("out/csv/with-data-answer-published.csv").contains(",42,42,exact,reproduced")
    );
}

#[test]
fn a_wrong_checksum_is_refused() {
    Scene::new(&[&answer("200 OK", 2, "43")]).assert_lacks_data("is not the published file");
}

#[test]
fn a_transfer_that_is_cut_off_leaves_nothing_and_is_tried_again() {
    let scene = Scene::new(&[&answer("200 OK", 2, "4"), &intact()]);
    scene.assert_lacks_data("cannot download");
    assert_eq!(scene.run(&[&WITH_DATA]).0, Status::NoNewMiss);
    assert!(!scene.path("out/csv/summary-missing-files.csv").exists());
}

#[test]
fn a_file_that_is_gone_is_named() {
    Scene::new(&[&answer("404 Not Found", 0, "")]).assert_lacks_data("404");
}

#[test]
fn a_refused_connection_is_named() {
    // The port of a client is taken for as long as its connection lasts, and nobody listens on it.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let mut scene = Scene::new(&[]);
    scene.download.url = format!("http://{}/answer", client.local_addr().unwrap());
    scene.assert_lacks_data("refused");
}

#[test]
fn a_given_folder_is_verified_and_never_written() {
    let scene = Scene::new(&[&intact()]);
    let run = || scene.run_with(&[&WITH_DATA], &Shelf::given(scene.path("")));
    assert_eq!(run().0, Status::BadInput);
    files::replace(&scene.path("set/answer"), CONTENT.as_bytes()).unwrap();
    assert_eq!(run().0, Status::NoNewMiss);
    fs_err::write(scene.path("set/answer"), "42\r\n").unwrap();
    let (status, text) = run();
    assert!(status == Status::BadInput && text.contains("is not the published file"), "{text}");
    assert_eq!(scene.read("set/answer"), "42\r\n");
    assert_eq!(scene.requests.load(Ordering::SeqCst), 0);
    assert!(!scene.path("out/csv/with-data-answer-published.csv").exists());
}

#[test]
fn a_known_miss_is_not_reproduced_but_only_a_new_one_fails_the_run() {
    const KNOWN: Part = Part {
        run: |_, findings| {
            let check = Check::published("old", 1.0, 2.0, Tolerance::Exact);
            let baseline = Check::baseline("old", 1.0, 1.0, Tolerance::Exact);
            findings.check("known", "", "", [check.known_to_miss(true), baseline]);
            Ok(())
        },
        ..WITHOUT_DATA
    };
    const NEW: Part = Part {
        run: |_, findings| {
            findings.check("new", "", "", [Check::published("new", 1.0, 2.0, Tolerance::Exact)]);
            Ok(())
        },
        ..WITHOUT_DATA
    };
    let scene = Scene::new(&[]);
    let (status, text) = scene.run(&[&KNOWN]);
    assert_eq!(status, Status::NoNewMiss);
    let summary = "without-data not reproduced 0 of 1 1 of 1";
    for words in ["0 reproduced, 1 not reproduced.", summary, "known: old 1 2"] {
        assert!(text.contains(words), "`{words}` is not in: {text}");
    }
    assert!(scene.read("out/csv/known-baselines.csv").ends_with("old,1,1,exact,unchanged\n"));
    assert_eq!(scene.run(&[&KNOWN, &NEW]).0, Status::NewMiss);
}

#[test]
fn a_part_that_broke_off_resumes_after_its_last_step() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    const FRAGILE: Part = Part {
        run: |context, _| {
            let count = || STEPS.fetch_add(1, Ordering::SeqCst);
            context.step("first", || Ok(count()))?;
            context.step("second", || if count() == 1 { anyhow::bail!("no luck") } else { Ok(()) })
        },
        ..WITHOUT_DATA
    };
    let scene = Scene::new(&[]);
    let (status, text) = scene.run(&[&FRAGILE, &WITHOUT_DATA]);
    assert!(status == Status::Broken && text.contains("broke off: no luck"), "{text}");
    assert!(text.contains("1 met"), "{text}");
    assert_eq!(scene.run(&[&FRAGILE]).0, Status::NoNewMiss);
    assert_eq!(STEPS.load(Ordering::SeqCst), 3);
}

#[test]
fn each_listed_file_has_a_part_and_each_part_its_files() {
    let downloads = Download::all(None).unwrap();
    let prefixes = PARTS.iter().flat_map(|part| part.files).collect_vec();
    for Download { path, .. } in &downloads {
        assert!(prefixes.iter().any(|&prefix| path.starts_with(prefix)), "{path}");
    }
    for &prefix in prefixes {
        assert!(downloads.iter().any(|file| file.path.starts_with(prefix)), "{prefix}");
    }
}
