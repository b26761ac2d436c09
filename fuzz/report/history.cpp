#include "passproof/fuzz/report/history.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <random>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "passproof/fuzz/findings/seal.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kCampaignPrefix = ".campaign-";

std::string timeNow() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

/// Their names sort by age.
std::vector<std::string> campaignFilesIn(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code ignored;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, ignored)) {
    if (file.filename().string().starts_with(kCampaignPrefix) && file.extension() == ".json") {
      files.push_back(file);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// Whether it has the name and the bytes that a campaign gave it. A file from before checksums has
/// only its layout to show that.
bool isAsCampaignLeftIt(const std::string& file) try {
  constexpr std::string_view kLikeName = ".campaign-2026-01-31T120000Z-0123abcd.json";
  const std::string name = std::filesystem::path(file).filename();
  std::error_code ignored;
  if (name.size() != kLikeName.size() ||
      !is_regular_file(std::filesystem::symlink_status(file, ignored)))
    return false;
  const std::string text = readFile(file);
  const auto object = nlohmann::ordered_json::parse(text);
  return object.at("type") == "campaign" && object.at("format") == 1 &&
         text == object.dump() + "\n" &&
         (object.contains(kSealKey) ? hasUnbrokenSeal(object)
                                    : std::prev(object.end()).key() == "progress");
} catch (const ir::Error&) {
  return false;
} catch (const nlohmann::json::exception&) {
  return false;
}

void forgetOldest(const std::string& folder) {
  constexpr std::size_t kMostCampaigns = 200;
  const std::vector<std::string> files = campaignFilesIn(folder);
  for (std::size_t index = 0; index + kMostCampaigns <= files.size(); ++index) {
    std::error_code ignored;
    if (isAsCampaignLeftIt(files[index])) std::filesystem::remove(files[index], ignored);
  }
}

PastCampaign parseCampaign(const nlohmann::ordered_json& object) {
  if (object.at("format") != 1) throw ir::Error("this passproof reads only format 1");
  PastCampaign campaign{.started = object.at("started")};
  if (object.contains("compiler")) {
    campaign.compiler =
        object["compiler"].value("name", "") + " " + object["compiler"].value("version", "");
  }
  if (object.contains("seed")) campaign.seed = object["seed"].get<std::uint64_t>();
  for (const auto& pass : object.at("passes").items()) {
    for (const auto& count : pass.value().items()) {
      const std::optional<oracle::Verdict> verdict = oracle::findVerdict(count.key());
      if (verdict) campaign.passes[pass.key()][*verdict] = count.value();
    }
  }
  for (const nlohmann::ordered_json& row : object.at("progress")) {
    campaign.progress.push_back({row.at(0), row.at(1), row.at(2), row.at(3)});
  }
  return campaign;
}

} // namespace

CampaignHistory::CampaignHistory(std::string folder)
    : folder_(std::move(folder)), started_(timeNow()), progress_(1) {
  // Some file systems, and some CI artifact stores, refuse a colon.
  std::string stamp = started_;
  std::erase(stamp, ':');
  path_ =
      fmt::format("{}/{}{}-{:08x}.json", folder_, kCampaignPrefix, stamp, std::random_device()());
}

void CampaignHistory::update(const Summary& summary) {
  if (folder_.empty()) return;
  due_ = summary.seconds + std::max(1.0, summary.seconds / 50);
  Milestone now{summary.seconds, summary.tally.programs, summary.findings.size()};
  for (const Finding& finding : summary.findings) now.hits += finding.count;
  progress_.push_back(now);

  auto object = nlohmann::ordered_json::parse(toJson(summary));
  object["type"] = "campaign";
  object["started"] = started_;
  for (const Milestone& row : progress_) {
    object["progress"].push_back({row.seconds, row.programs, row.findings, row.hits});
  }
  const std::string seal = sealOf(object);
  object[kSealKey] = seal;
  try {
    makeFolder(folder_);
    if (progress_.size() == 2) forgetOldest(folder_);
    replaceFile(path_, object.dump() + "\n");
  } catch (const ir::Error&) {
    return;
  }
}

std::vector<PastCampaign> campaignsIn(const std::string& folder,
                                      std::vector<std::string>& problems) {
  std::vector<PastCampaign> campaigns;
  for (const std::string& file : campaignFilesIn(folder)) {
    try {
      campaigns.push_back(parseCampaign(nlohmann::ordered_json::parse(readJsonText(file))));
    } catch (const std::exception& error) {
      problems.push_back(file + ": " + error.what());
    }
  }
  return campaigns;
}

} // namespace passproof::fuzz
