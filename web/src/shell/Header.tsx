import { FolderOpen, GraduationCap, LayoutGrid, Link, SunMoon } from "lucide-preact";
import icon from "../icon.svg";
import { complain, notice } from "../state/notice";
import { goHome, link, open, work, workId } from "../state/session";
import { toggleTheme } from "../state/theme";
import { FileButton } from "../ui/FileButton";
import { IconButton } from "../ui/IconButton";
import { Downloads } from "./Downloads";
import { openModel } from "./files";
import { Help } from "./Help";

async function share(): Promise<void> {
  const address = link();
  try {
    await navigator.clipboard.writeText(address);
    notice.value = { tone: "good", text: "The link is copied. It holds all of this but the data." };
  } catch {
    complain("The link could not be copied. Take it from the address bar.");
  }
}

export function Header() {
  const isOpen = workId.value !== undefined;
  const practising = work.value.practice !== undefined;
  return (
    <header>
      <button class="brand" aria-label="docalc: the front page" onClick={goHome}>
        <img src={icon} alt="" width="26" height="26" />
        <span class="word">
          <i>do</i>calc
        </span>
      </button>
      {isOpen && <IconButton icon={LayoutGrid} label="Examples" worded data-spare onClick={goHome} />}
      {!practising && (
        <IconButton icon={GraduationCap} label="Practise" worded onClick={() => open({ practice: {} })} />
      )}
      <span class="apart" />
      <FileButton class="quiet" label="Open a model" onFiles={openModel}>
        <FolderOpen size={17} strokeWidth={1.8} />
        <span class="word">Open</span>
      </FileButton>
      {isOpen && !practising && <Downloads />}
      {isOpen && <IconButton icon={Link} label="Share" worded onClick={() => void share()} />}
      <IconButton icon={SunMoon} label="Light or dark" onClick={toggleTheme} />
      <Help />
    </header>
  );
}
